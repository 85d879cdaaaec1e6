using System.Reflection;
using System.Transactions;

namespace Interop;

/// <summary>This SDK predates UseDevelopmentEmulator, so it always speaks TLS.</summary>
public sealed class OldSdkTests : IAsyncDisposable
{
    private readonly ServiceBusClient _client = new(
        Broker.SharedOverTls,
        new ServiceBusClientOptions { RetryOptions = { MaxRetries = 0 } }
    );
    private readonly string _queue = $"e{Guid.NewGuid():N}";

    public OldSdkTests()
    {
        // It has no setting for the port and would dial 5671, so the broker's is put where it keeps the address.
        const BindingFlags any = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;
        var connection = "Connection.InnerClient.ConnectionScope.ActiveConnection"
            .Split('.')
            .Aggregate((object)_client, (owner, name) => owner.GetType().GetProperty(name, any)!.GetValue(owner)!);
        var opener = ((Delegate)connection.GetType().GetField("createObjectAsync", any)!.GetValue(connection)!).Target!;
        opener
            .GetType()
            .GetField("connectionEndpoint", any)!
            .SetValue(opener, new Uri($"amqps://localhost:{Broker.Shared.Port}"));
    }

    public ValueTask DisposeAsync() => _client.DisposeAsync();

    [Fact]
    public async Task SendsPeeksAndSettles()
    {
        await Broker.Shared.Apply("queue", _queue, new { });
        await _client
            .CreateSender(_queue)
            .SendMessagesAsync([new("one") { ApplicationProperties = { ["total"] = 2.5m } }, new("two")]);
        var receiver = _client.CreateReceiver(_queue);
        Assert.Equal(2, (await receiver.PeekMessagesAsync(10)).Count);
        await receiver.AbandonMessageAsync(await receiver.ReceiveMessageAsync());
        var message = await receiver.ReceiveMessageAsync();
        Assert.Equal((2, 2.5m), (message.DeliveryCount, (decimal)message.ApplicationProperties["total"]));
        await receiver.RenewMessageLockAsync(message);
        await receiver.DeferMessageAsync(message);
        await receiver.CompleteMessageAsync(await receiver.ReceiveDeferredMessageAsync(message.SequenceNumber));
        await receiver.DeadLetterMessageAsync(await receiver.ReceiveMessageAsync(), "Invalid");

        var deadLetters = _client.CreateReceiver(
            _queue,
            new ServiceBusReceiverOptions { SubQueue = SubQueue.DeadLetter }
        );
        var dead = await deadLetters.ReceiveMessageAsync();
        Assert.Equal(("two", "Invalid"), (dead.Body.ToString(), dead.DeadLetterReason));
        await Broker.Shared.Advance("2 min");
        var error = await Assert.ThrowsAsync<ServiceBusException>(() => deadLetters.CompleteMessageAsync(dead));
        Assert.Equal(ServiceBusFailureReason.MessageLockLost, error.Reason);
    }

    [Fact]
    public async Task SchedulesIntoASessionAndLosesItsLock()
    {
        await Broker.Shared.Apply("queue", _queue, new { requiresSession = true });
        await _client
            .CreateSender(_queue)
            .ScheduleMessageAsync(new("later") { SessionId = "a" }, DateTimeOffset.UtcNow.AddHours(1));
        await Broker.Shared.Advance("1 h");
        var session = await _client.AcceptNextSessionAsync(_queue);
        await session.RenewSessionLockAsync();
        await session.SetSessionStateAsync((await session.ReceiveMessageAsync()).Body);
        Assert.Equal("later", $"{await session.GetSessionStateAsync()}");

        await Broker.Shared.Advance("2 min");
        Assert.True(SpinWait.SpinUntil(() => session.IsClosed, TimeSpan.FromSeconds(30)));
        var error = await Assert.ThrowsAsync<ServiceBusException>(() => session.GetSessionStateAsync());
        Assert.Equal(ServiceBusFailureReason.SessionLockLost, error.Reason);
    }

    [Fact]
    public async Task CommitsAndRollsBack()
    {
        await Broker.Shared.Apply("queue", _queue, new { });
        var (sender, receiver) = (_client.CreateSender(_queue), _client.CreateReceiver(_queue));
        await sender.SendMessageAsync(new("one"));
        var message = await receiver.ReceiveMessageAsync();
        using (new TransactionScope(TransactionScopeAsyncFlowOption.Enabled))
        {
            await receiver.CompleteMessageAsync(message);
            await sender.SendMessageAsync(new("rolled back"));
        }
        using (var scope = new TransactionScope(TransactionScopeAsyncFlowOption.Enabled))
        {
            await receiver.CompleteMessageAsync(message);
            await sender.SendMessageAsync(new("committed"));
            scope.Complete();
        }
        Assert.Equal("committed", Assert.Single(await receiver.PeekMessagesAsync(10, 1)).Body.ToString());
    }
}
