using System.Text;
using Azure.Core;
using Azure.Core.Pipeline;

namespace Interop;

public class AccessTests : Scenario
{
    [Fact]
    public async Task AWrongKeyIsUnauthorized()
    {
        var queue = await NewQueue();
        var wrong = WithKey("RootManageSharedAccessKey", "wrong");
        await AssertRights(wrong, queue);
    }

    [Fact]
    public async Task AnEntitysPoliciesGiveTheirRightsOnThatEntityOnly()
    {
        SharedAccessAuthorizationRule[] policies =
        [
            new("send", [AccessRights.Send]),
            new("listen", [AccessRights.Listen]),
            new("manage", [AccessRights.Manage, AccessRights.Send, AccessRights.Listen]),
        ];
        var queue = await NewQueue(options => options.AuthorizationRules.AddRange(policies));
        var other = await NewQueue();
        foreach (var policy in policies)
        {
            await AssertRights(WithKey(policy.KeyName, policy.SecondaryKey), queue, [.. policy.Rights]);
            await AssertRights(WithKey(policy.KeyName, policy.PrimaryKey), other);
        }
        await Update(queue, properties => properties.AuthorizationRules.Clear());
        await AssertRights(WithKey("manage", policies[2].PrimaryKey), queue);
    }

    [Fact]
    public async Task ATopicsPolicyCoversItsSubscriptions()
    {
        var policy = new SharedAccessAuthorizationRule("listen", [AccessRights.Listen]);
        var topic = await NewTopic(options => options.AuthorizationRules.Add(policy));
        await Subscribe(topic, "s", "1=0");
        var client = Connect(WithKey("listen", policy.PrimaryKey) + $"EntityPath={topic}");
        await client.CreateRuleManager(topic, "s").CreateRuleAsync("all", new TrueRuleFilter());
        await Send(topic, "one");
        Assert.Equal("one", (await Next(client.CreateReceiver(topic, "s"))).Body.ToString());
    }

    [Theory]
    [InlineData(ServiceBusTransportType.AmqpTcp, true)]
    [InlineData(ServiceBusTransportType.AmqpWebSockets, true)]
    [InlineData(ServiceBusTransportType.AmqpWebSockets, false)]
    public async Task EveryTransportCarriesMessages(ServiceBusTransportType transport, bool tls)
    {
        await AssertCarries(Connect(tls ? Broker.SharedOverTls : null, options =>
            {
                options.TransportType = transport;
                options.CustomEndpointAddress = tls ? Broker.Endpoint : null;
            }));
    }

    [Fact]
    public async Task AnUnexpiredEntraTokenConnects()
    {
        var options = Options();
        options.CustomEndpointAddress = Broker.Endpoint;
        await using var client = new ServiceBusClient("localhost", new EntraCredential(TimeSpan.FromHours(1)), options);
        await AssertCarries(client);

        await using var expired = new ServiceBusClient(
            "localhost",
            new EntraCredential(TimeSpan.FromHours(-1)),
            options
        );
        await Assert.ThrowsAsync<UnauthorizedAccessException>(() => AssertCarries(expired));
    }

    [Fact]
    public async Task AdministrationWorksOverTlsWithAKeyOrAToken()
    {
        var queue = NewName();
        await Administer(Broker.SharedOverTls).CreateQueueAsync(queue);
        var options = AdminOptions();
        options.AddPolicy(new PortPolicy(Broker.Port), HttpPipelinePosition.PerCall);
        var withToken = new ServiceBusAdministrationClient(
            "localhost",
            new EntraCredential(TimeSpan.FromHours(1)),
            options
        );
        Assert.True(await withToken.QueueExistsAsync(queue));
    }

    private string WithKey(string policy, string key) =>
        $"Endpoint=sb://localhost:{Broker.Port};SharedAccessKeyName={policy};SharedAccessKey={key};UseDevelopmentEmulator=true;";

    private async Task AssertCarries(ServiceBusClient client)
    {
        var queue = await NewQueue();
        var body = new string('x', 200_000);
        await client.CreateSender(queue).SendMessageAsync(new(body));
        var receiver = client.CreateReceiver(queue);
        var message = await Next(receiver);
        await receiver.RenewMessageLockAsync(message);
        await receiver.CompleteMessageAsync(message);
        Assert.Equal(body, message.Body.ToString());
    }

    private async Task AssertRights(string connectionString, string queue, params AccessRights[] rights)
    {
        await Send(queue, "to receive");
        var client = Connect(connectionString);
        (AccessRights Needs, Func<Task> Attempt)[] operations =
        [
            (AccessRights.Send, () => client.CreateSender(queue).SendMessageAsync(new("one"))),
            (AccessRights.Send, () =>
                client.CreateSender(queue).ScheduleMessageAsync(new("one"), DateTimeOffset.UtcNow.AddHours(1))
            ),
            (AccessRights.Listen, () => Next(client.CreateReceiver(queue))),
            (AccessRights.Listen, () => client.CreateReceiver(queue).PeekMessageAsync()),
            (AccessRights.Manage, () => Administer(connectionString).GetQueueAsync(queue)),
        ];
        foreach (var (needs, attempt) in operations)
        {
            await (rights.Contains(needs) ? attempt() : Assert.ThrowsAsync<UnauthorizedAccessException>(attempt));
        }
    }

    /// <summary>With a credential, the administration client takes no port and would dial 443.</summary>
    private sealed class PortPolicy(int port) : HttpPipelineSynchronousPolicy
    {
        public override void OnSendingRequest(HttpMessage message) => message.Request.Uri.Port = port;
    }

    /// <summary>Gives an unsigned token in Entra's form. The SDK is always told that it is still valid.</summary>
    private sealed class EntraCredential(TimeSpan lifetime) : TokenCredential
    {
        public override AccessToken GetToken(TokenRequestContext requestContext, CancellationToken cancellationToken)
        {
            var claims =
                $$"""{"aud":"https://servicebus.azure.net","exp":{{(DateTimeOffset.UtcNow + lifetime).ToUnixTimeSeconds()}}}""";
            return new(
                $"{Encode("""{"alg":"RS256"}""")}.{Encode(claims)}.{Encode("signature")}",
                DateTimeOffset.UtcNow.AddHours(1)
            );
        }

        public override ValueTask<AccessToken> GetTokenAsync(
            TokenRequestContext requestContext,
            CancellationToken cancellationToken
        ) => new(GetToken(requestContext, cancellationToken));

        private static string Encode(string text) =>
            Convert.ToBase64String(Encoding.UTF8.GetBytes(text)).TrimEnd('=').Replace('+', '-').Replace('/', '_');
    }
}
