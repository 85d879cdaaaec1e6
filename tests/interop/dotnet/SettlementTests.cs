using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class SettlementTests : Scenario
{
    [Fact]
    public async Task CompleteRemovesAMessageOnce()
    {
        var (queue, receiver, message) = await Locked();
        Assert.Equal((1, 1L), (message.DeliveryCount, message.SequenceNumber));
        Assert.InRange(message.LockedUntil - message.EnqueuedTime, TimeSpan.FromMinutes(1), TimeSpan.FromMinutes(2));
        await receiver.CompleteMessageAsync(message);
        await AssertHolds(queue);
        await AssertFails(MessageLockLost, () => receiver.CompleteMessageAsync(message));
    }

    [Fact]
    public async Task ReceiveAndDeleteNeedsNoSettlement()
    {
        var queue = await NewQueue();
        await Send(queue, "one", "two");
        Assert.Equal("one", (await Take(queue)).Body.ToString());
        await AssertHolds(queue, "two");
    }

    [Fact]
    public async Task AbandonReturnsAMessageToTheFrontWithNewProperties()
    {
        var (queue, receiver, message) = await Locked();
        await Send(queue, "two");
        await receiver.AbandonMessageAsync(
            message,
            new Dictionary<string, object> { ["attempt"] = 2, ["wait"] = TimeSpan.FromSeconds(3) }
        );
        var again = await Next(receiver);
        Assert.Equal(("one", 2), (again.Body.ToString(), again.DeliveryCount));
        Assert.Equal(2, again.ApplicationProperties["attempt"]);
        Assert.Equal(TimeSpan.FromSeconds(3), again.ApplicationProperties["wait"]);
    }

    [Fact]
    public async Task RenewalKeepsALock()
    {
        var (_, receiver, message) = await Locked(queue => queue.LockDuration = TimeSpan.FromMinutes(5));
        await Broker.Advance("3 min");
        await receiver.RenewMessageLockAsync(message);
        Assert.InRange(message.LockedUntil - DateTimeOffset.UtcNow, TimeSpan.FromMinutes(4), TimeSpan.FromMinutes(5));
        await Broker.Advance("3 min");
        await receiver.CompleteMessageAsync(message);
    }

    [Fact]
    public async Task AnExpiredLockIsLostAndCountsAsADelivery()
    {
        var (queue, receiver, message) = await Locked(queue => queue.MaxDeliveryCount = 2);
        await Broker.Advance("61 s");
        await AssertFails(MessageLockLost, () => receiver.RenewMessageLockAsync(message));
        await AssertFails(MessageLockLost, () => receiver.CompleteMessageAsync(message));
        Assert.Equal(2, (await Next(receiver)).DeliveryCount);
        await Broker.Advance("61 s");
        var dead = await Take(DeadLetters(queue));
        Assert.Equal("MaxDeliveryCountExceeded", dead.DeadLetterReason);
        Assert.Equal("Message could not be consumed after 2 delivery attempts.", dead.DeadLetterErrorDescription);
    }

    [Fact]
    public async Task ALockOutlivesItsReceiver()
    {
        var (queue, receiver, message) = await Locked();
        await receiver.CloseAsync();
        await Client.CreateReceiver(queue).CompleteMessageAsync(message);
        await AssertHolds(queue);
    }

    [Fact]
    public async Task ADeadLetterNeedsNoReasonAndCannotBeDeadLetteredAgain()
    {
        var (queue, receiver, message) = await Locked();
        await receiver.DeadLetterMessageAsync(message);
        var deadLetters = Client.CreateReceiver(DeadLetters(queue));
        var dead = await Next(deadLetters);
        Assert.Empty(dead.ApplicationProperties);
        await Assert.ThrowsAsync<InvalidOperationException>(() => deadLetters.DeadLetterMessageAsync(dead));
        await deadLetters.CompleteMessageAsync(dead);
        await AssertHolds(DeadLetters(queue));
    }

    [Fact]
    public async Task AResubmittedDeadLetterReachesAWaitingReceiver()
    {
        var (queue, receiver, message) = await Locked();
        await receiver.DeadLetterMessageAsync(message, new Dictionary<string, object> { ["line"] = 7 }, "Invalid");
        var waiting = Next(receiver);
        await Broker.Post($"resubmit/{queue}", new { all = true });
        var again = await waiting;
        Assert.Equal((message.MessageId, 1, null), (again.MessageId, again.DeliveryCount, again.DeadLetterReason));
        Assert.Equal(7, again.ApplicationProperties["line"]);
    }

    [Fact]
    public async Task PeekPagesWithoutLocking()
    {
        var queue = await NewQueue();
        await Send(queue, "1", "2", "3");
        var receiver = Client.CreateReceiver(queue);
        Assert.Equal(["1", "2"], Bodies(await receiver.PeekMessagesAsync(2)));
        Assert.Equal(["3"], Bodies(await receiver.PeekMessagesAsync(2)));
        Assert.Null(await receiver.PeekMessageAsync());
        Assert.Equal("2", (await receiver.PeekMessageAsync(fromSequenceNumber: 2)).Body.ToString());
        Assert.Equal(1, (await Next(receiver)).DeliveryCount);
    }

    [Fact]
    public async Task ClosingDrainsUnusedCredit()
    {
        var queue = await NewQueue();
        await Send(queue, "one");
        var receiver = Client.CreateReceiver(queue, Deleting);
        Assert.Equal(["one"], Bodies(await receiver.ReceiveMessagesAsync(10, Patience)));
        Assert.Null(await receiver.ReceiveMessageAsync(TimeSpan.FromMilliseconds(50)));
        await receiver.CloseAsync();
        await Send(queue, "two");
        await AssertHolds(queue, "two");
    }

    [Fact]
    public async Task ADeferredMessageIsReceivedByNumberOnly()
    {
        var (queue, receiver, message) = await Locked();
        await receiver.DeferMessageAsync(message, new Dictionary<string, object> { ["step"] = "later" });
        await Send(queue, "two");
        Assert.Equal("two", (await Take(queue)).Body.ToString());
        Assert.Equal(ServiceBusMessageState.Deferred, Assert.Single(await Peek(queue)).State);

        var deferred = await receiver.ReceiveDeferredMessageAsync(message.SequenceNumber);
        Assert.Equal("later", deferred.ApplicationProperties["step"]);
        await AssertFails(MessageNotFound, () => receiver.ReceiveDeferredMessageAsync(message.SequenceNumber));
        await receiver.RenewMessageLockAsync(deferred);
        await receiver.AbandonMessageAsync(deferred);
        await receiver.DeferMessageAsync(await receiver.ReceiveDeferredMessageAsync(message.SequenceNumber));
        await receiver.DeadLetterMessageAsync(
            await receiver.ReceiveDeferredMessageAsync(message.SequenceNumber),
            "Late",
            "Too late"
        );
        var dead = await Take(DeadLetters(queue));
        Assert.Equal(("Late", "Too late"), (dead.DeadLetterReason, dead.DeadLetterErrorDescription));
    }

    [Fact]
    public async Task ADeferredMessageCanBeReceivedAndDeleted()
    {
        var (queue, receiver, message) = await Locked();
        await receiver.DeferMessageAsync(message);
        Assert.Equal(
            ["one"],
            Bodies(await Client.CreateReceiver(queue, Deleting).ReceiveDeferredMessagesAsync([message.SequenceNumber]))
        );
        await AssertHolds(queue);
    }
}
