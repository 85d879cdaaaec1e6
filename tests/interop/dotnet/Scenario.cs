using System.Transactions;

namespace Interop;

/// <summary>Clients without retries, and the steps that tests share.</summary>
public abstract class Scenario : IAsyncLifetime
{
    protected static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);
    protected static readonly ServiceBusReceiverOptions Deleting = new()
    {
        ReceiveMode = ServiceBusReceiveMode.ReceiveAndDelete,
    };

    private readonly List<ServiceBusClient> _clients = [];

    protected Scenario() => Use(Broker.Shared);

    protected Broker Broker { get; private set; } = null!;
    protected ServiceBusClient Client { get; private set; } = null!;
    protected ServiceBusAdministrationClient Admin { get; private set; } = null!;

    public virtual ValueTask InitializeAsync() => ValueTask.CompletedTask;

    public virtual async ValueTask DisposeAsync()
    {
        foreach (var client in _clients)
        {
            await client.DisposeAsync();
        }
        GC.SuppressFinalize(this);
    }

    protected void Use(Broker broker)
    {
        Broker = broker;
        Client = Connect();
        Admin = Administer(broker.ConnectionString);
    }

    protected static ServiceBusClientOptions Options() =>
        new() { RetryOptions = { MaxRetries = 0, TryTimeout = Patience } };

    protected static ServiceBusAdministrationClientOptions AdminOptions() => new() { Retry = { MaxRetries = 0 } };

    protected static ServiceBusAdministrationClient Administer(string connectionString) =>
        new(connectionString, AdminOptions());

    protected ServiceBusClient Connect(
        string? connectionString = null,
        Action<ServiceBusClientOptions>? configure = null
    )
    {
        var options = Options();
        configure?.Invoke(options);
        _clients.Add(new ServiceBusClient(connectionString ?? Broker.ConnectionString, options));
        return _clients[^1];
    }

    protected ServiceBusClient ConnectAcrossEntities() =>
        Connect(configure: options => options.EnableCrossEntityTransactions = true);

    protected static TransactionScope Transaction() => new(TransactionScopeAsyncFlowOption.Enabled);

    protected static string NewName() => $"e{Guid.NewGuid():N}";

    protected async Task<string> NewQueue(Action<CreateQueueOptions>? configure = null)
    {
        var options = new CreateQueueOptions(NewName());
        configure?.Invoke(options);
        await Admin.CreateQueueAsync(options);
        return options.Name;
    }

    protected Task<string> NewSessionQueue() => NewQueue(queue => queue.RequiresSession = true);

    protected async Task<string> NewTopic(Action<CreateTopicOptions>? configure = null)
    {
        var options = new CreateTopicOptions(NewName());
        configure?.Invoke(options);
        await Admin.CreateTopicAsync(options);
        return options.Name;
    }

    /// <summary>Returns the subscription's path.</summary>
    protected async Task<string> Subscribe(
        string topic,
        string name,
        string filter = "1=1",
        Action<CreateSubscriptionOptions>? configure = null
    )
    {
        var options = new CreateSubscriptionOptions(topic, name);
        configure?.Invoke(options);
        await Admin.CreateSubscriptionAsync(options, new CreateRuleOptions("filter", new SqlRuleFilter(filter)));
        return $"{topic}/Subscriptions/{name}";
    }

    protected async Task Update(string queue, Action<QueueProperties> change)
    {
        QueueProperties properties = await Admin.GetQueueAsync(queue);
        change(properties);
        await Admin.UpdateQueueAsync(properties);
    }

    protected static string DeadLetters(string entity) => entity + "/$DeadLetterQueue";

    protected static ServiceBusMessage Message(string body, string property, object value) =>
        new(body) { ApplicationProperties = { [property] = value } };

    protected static ServiceBusMessage InSession(string sessionId, string body) => new(body) { SessionId = sessionId };

    protected Task Send(string entity, params string[] bodies) =>
        Send(entity, [.. bodies.Select(body => new ServiceBusMessage(body))]);

    protected async Task Send(string entity, params ServiceBusMessage[] messages)
    {
        await using var sender = Client.CreateSender(entity);
        await sender.SendMessagesAsync(messages);
    }

    protected static async Task<ServiceBusReceivedMessage> Next(ServiceBusReceiver receiver) =>
        await receiver.ReceiveMessageAsync(Patience)
        ?? throw new TimeoutException($"Nothing came from {receiver.EntityPath}.");

    /// <summary>One at a time: the SDK gives back what comes late for a batch, which can change the order.</summary>
    protected static async Task<List<ServiceBusReceivedMessage>> Next(ServiceBusReceiver receiver, int count)
    {
        List<ServiceBusReceivedMessage> messages = [];
        while (messages.Count < count)
        {
            messages.Add(await Next(receiver));
        }
        return messages;
    }

    /// <summary>Receives and deletes one message.</summary>
    protected async Task<ServiceBusReceivedMessage> Take(string entity)
    {
        await using var receiver = Client.CreateReceiver(entity, Deleting);
        return await Next(receiver);
    }

    /// <summary>A new queue with one message, which the receiver has locked.</summary>
    protected async Task<(string Queue, ServiceBusReceiver Receiver, ServiceBusReceivedMessage Message)> Locked(
        Action<CreateQueueOptions>? configure = null,
        ServiceBusClient? client = null
    )
    {
        var queue = await NewQueue(configure);
        await Send(queue, "one");
        var receiver = (client ?? Client).CreateReceiver(queue);
        return (queue, receiver, await Next(receiver));
    }

    protected async Task<IReadOnlyList<ServiceBusReceivedMessage>> Peek(string entity)
    {
        await using var receiver = Client.CreateReceiver(entity);
        return await receiver.PeekMessagesAsync(250);
    }

    protected static string[] Bodies(IEnumerable<ServiceBusReceivedMessage> messages) =>
        [.. messages.Select(message => message.Body.ToString())];

    protected async Task AssertHolds(string entity, params string[] bodies) =>
        Assert.Equal(bodies, Bodies(await Peek(entity)));

    protected static async Task AssertFails(ServiceBusFailureReason reason, Func<Task> action)
    {
        var error = await Assert.ThrowsAsync<ServiceBusException>(action);
        Assert.True(error.Reason == reason, $"Expected {reason}, not: {error.Message}");
    }

    protected static async Task<List<T>> All<T>(IAsyncEnumerable<T> items)
    {
        List<T> all = [];
        await foreach (var item in items)
        {
            all.Add(item);
        }
        return all;
    }
}
