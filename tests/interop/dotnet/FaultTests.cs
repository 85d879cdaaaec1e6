using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

/// <summary>Each fault is for a queue of its test's own, so none outlives its use.</summary>
public class FaultTests : Scenario
{
    [Fact]
    public async Task ServerBusyRefusesSoManyCallsOfItsEntityOnly()
    {
        var (queue, other) = (await NewQueue(), await NewQueue());
        await Inject(queue, "serverBusy", "send", count: 2);
        await Send(other, "spared");
        for (var strike = 0; strike < 2; ++strike)
        {
            // A client that has been refused as busy pauses for ten seconds.
            var sender = Connect().CreateSender(queue);
            var error = await Assert.ThrowsAsync<ServiceBusException>(() => sender.SendMessageAsync(new("refused")));
            Assert.Equal((ServiceBusy, true), (error.Reason, error.IsTransient));
        }
        await Send(queue, "taken");
        await AssertHolds(queue, "taken");
    }

    [Fact]
    public async Task ServerBusyStrikesPeekingAndSettling()
    {
        var (queue, receiver, message) = await Locked(client: Connect());
        await Inject(queue, "serverBusy", "receive");
        await AssertFails(ServiceBusy, () => Connect().CreateReceiver(queue).PeekMessageAsync());
        await Inject(queue, "serverBusy", "settle");
        await AssertFails(ServiceBusy, () => receiver.CompleteMessageAsync(message));
        await AssertHolds(queue, "one");
    }

    [Fact]
    public async Task AThrottledReceiveBringsNothingAndTheNextOneWorks()
    {
        var queue = await NewQueue();
        await Send(queue, "one");
        await Inject(queue, "serverBusy", "receive");
        var receiver = Connect().CreateReceiver(queue);
        // The SDK takes the end of its link for an empty receive, unless that end comes before it has begun to wait.
        var error = await Record.ExceptionAsync(async () => Assert.Null(await receiver.ReceiveMessageAsync(Patience)));
        Assert.True(error is null or ServiceBusException { Reason: ServiceBusy }, error?.Message);
        Assert.Equal(1, (await Take(queue)).DeliveryCount);
    }

    [Fact]
    public async Task AShareStrikesEvenly()
    {
        var queue = await NewQueue();
        await Broker.Post("faults", new { entity = queue, kind = "lockLost", share = 0.5 });
        await Send(queue, "a", "b");
        var receiver = Client.CreateReceiver(queue);
        await receiver.CompleteMessageAsync(await Next(receiver));
        await AssertFails(MessageLockLost, async () => await receiver.CompleteMessageAsync(await Next(receiver)));
        await receiver.CompleteMessageAsync(await Next(receiver));
        await AssertHolds(queue);
    }

    [Fact]
    public async Task ALostLockFailsARenewalAndTheMessageComesAgain()
    {
        var (queue, receiver, message) = await Locked();
        await Inject(queue, "lockLost", "settle");
        await AssertFails(MessageLockLost, () => receiver.RenewMessageLockAsync(message));
        await AssertFails(MessageLockLost, () => receiver.CompleteMessageAsync(message));
        Assert.Equal(2, (await Next(receiver)).DeliveryCount);
    }

    [Fact]
    public async Task ALostLockInASessionIsTheSessionsLock()
    {
        var queue = await NewSessionQueue();
        await Send(queue, InSession("s", "one"));
        var session = await Client.AcceptNextSessionAsync(queue);
        var message = await Next(session);
        await Inject(queue, "lockLost", "settle");
        await AssertFails(SessionLockLost, () => session.CompleteMessageAsync(message));
        Assert.Equal(2, (await Next(await Client.AcceptNextSessionAsync(queue))).DeliveryCount);
    }

    [Fact]
    public async Task LatencyHoldsTheAnswerBackAlthoughTheCallTookEffect()
    {
        var queue = await NewQueue();
        await Inject(queue, "latency", "send", delay: "10 min");
        var sending = Client.CreateSender(queue).SendMessageAsync(new("slow"));
        Assert.Equal("slow", (await Take(queue)).Body.ToString());
        Assert.False(sending.IsCompleted);
        await Broker.Advance("10 min");
        await sending;
    }

    [Fact]
    public async Task LatencyBeyondTheClientsPatienceIsATimeout()
    {
        var queue = await NewQueue();
        await Inject(queue, "latency", "send", delay: "10 min");
        var hasty = Connect(configure: options => options.RetryOptions.TryTimeout = TimeSpan.FromSeconds(2));
        await AssertFails(ServiceTimeout, () => hasty.CreateSender(queue).SendMessageAsync(new("slow")));
    }

    [Fact]
    public async Task ADroppedConnectionIsTransientAndTheCallTakesNoEffect()
    {
        var queue = await NewQueue();
        var sender = Client.CreateSender(queue);
        await Inject(queue, "dropConnection", "send");
        var error = await Assert.ThrowsAsync<ServiceBusException>(() => sender.SendMessageAsync(new("lost")));
        Assert.True(error.IsTransient, error.Message);
        await sender.SendMessageAsync(new("after reconnecting"));
        await AssertHolds(queue, "after reconnecting");
    }

    [Fact]
    public async Task TheSdksRetriesHideADroppedConnectionExceptFromASettlement()
    {
        var queue = await NewQueue();
        var client = Connect(configure: options =>
            (options.RetryOptions.MaxRetries, options.RetryOptions.Delay) = (3, TimeSpan.FromMilliseconds(10))
        );
        await Inject(queue, "dropConnection", "send", count: 2);
        await client.CreateSender(queue).SendMessageAsync(new("once"));
        await Inject(queue, "dropConnection", "receive");
        var receiver = client.CreateReceiver(queue);
        var message = await Next(receiver);
        await Inject(queue, "dropConnection", "settle");
        await AssertFails(MessageLockLost, () => receiver.CompleteMessageAsync(message));
        await Broker.Advance("1 min");
        Assert.Equal(2, (await Next(receiver)).DeliveryCount);
        await AssertHolds(queue, "once");
    }

    private Task Inject(string entity, string kind, string call, int count = 1, string delay = "0 s") =>
        Broker.Post("faults", new { entity, kind, calls = new[] { call }, count, delay });
}
