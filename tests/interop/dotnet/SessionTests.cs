using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class SessionTests : Scenario
{
    [Fact]
    public async Task ASessionHasOneReceiverAndKeepsItsOrder()
    {
        var queue = await NewSessionQueue();
        await Send(queue, InSession("a", "a1"), InSession("b", "b1"), InSession("a", "a2"));
        var a = await Client.AcceptSessionAsync(queue, "a");
        Assert.InRange(a.SessionLockedUntil - DateTimeOffset.UtcNow, TimeSpan.Zero, TimeSpan.FromMinutes(1));
        await AssertFails(SessionCannotBeLocked, () => Connect().AcceptSessionAsync(queue, "a"));
        Assert.Equal("b", (await Client.AcceptNextSessionAsync(queue)).SessionId);

        Assert.Equal(["a1", "a2"], Bodies(await a.PeekMessagesAsync(10)));
        await a.AbandonMessageAsync(await Next(a));
        Assert.Equal(["a1", "a2"], Bodies(await Next(a, 2)));
        Assert.Empty(await a.ReceiveMessagesAsync(5, TimeSpan.FromMilliseconds(50)));
        await a.CloseAsync();
        Assert.Equal(
            [2, 1],
            (await Next(await Client.AcceptNextSessionAsync(queue), 2)).Select(message => message.DeliveryCount)
        );
    }

    [Fact]
    public async Task AcceptNextWaitsForASession()
    {
        var topic = await NewTopic();
        var subscription = await Subscribe(topic, "s", configure: options => options.RequiresSession = true);
        var waiting = Client.AcceptNextSessionAsync(topic, "s");
        await Send(topic, "without a session");
        Assert.Equal("Session id is null.", (await Take(DeadLetters(subscription))).DeadLetterReason);
        Assert.False(waiting.IsCompleted);
        await Send(topic, InSession("late", "one"));
        Assert.Equal("late", (await Next(await waiting)).SessionId);
    }

    [Fact]
    public async Task AcceptNextTimesOutAtTheBroker()
    {
        var waiting = Client.AcceptNextSessionAsync(await NewSessionQueue());
        while (!waiting.IsCompleted)
        {
            await Broker.Advance("1 min");
        }
        var error = await Assert.ThrowsAsync<ServiceBusException>(() => waiting);
        Assert.Equal(ServiceTimeout, error.Reason);
        Assert.Contains("No session became available", error.Message);
    }

    [Fact]
    public async Task StateOutlivesTheReceiver()
    {
        var queue = await NewSessionQueue();
        var first = await Client.AcceptSessionAsync(queue, "empty");
        Assert.Null(await first.GetSessionStateAsync());
        await first.SetSessionStateAsync(new BinaryData("step 2"));
        await first.CloseAsync();
        var second = await Client.AcceptSessionAsync(queue, "empty");
        Assert.Equal("step 2", (await second.GetSessionStateAsync()).ToString());
        await second.SetSessionStateAsync(null);
        Assert.Null(await second.GetSessionStateAsync());
    }

    [Fact]
    public async Task TheLockIsRenewedOrLost()
    {
        var queue = await NewQueue(options =>
            (options.RequiresSession, options.LockDuration) = (true, TimeSpan.FromMinutes(5))
        );
        await Send(queue, InSession("a", "one"), InSession("a", "two"));
        var receiver = await Client.AcceptSessionAsync(queue, "a");
        var messages = await Next(receiver, 2);
        await Broker.Advance("3 min");
        await receiver.RenewSessionLockAsync();
        await Broker.Advance("3 min");
        await receiver.CompleteMessageAsync(messages[0]);

        await Broker.Advance("3 min");
        Assert.True(SpinWait.SpinUntil(() => receiver.IsClosed, Patience));
        // This version mistakes the lost link for its own disposal, a moment after it has noticed the loss.
        var error = await Assert.ThrowsAnyAsync<Exception>(() => receiver.CompleteMessageAsync(messages[1]));
        Assert.True(error is ObjectDisposedException or ServiceBusException { Reason: SessionLockLost }, $"{error}");
        Assert.Equal(2, (await Next(await Client.AcceptSessionAsync(queue, "a"))).DeliveryCount);
    }

    [Fact]
    public async Task ASessionsMessagesCanBeDeferredAndDeadLettered()
    {
        var queue = await NewSessionQueue();
        await Send(queue, InSession("a", "deferred"), InSession("a", "dead"));
        var receiver = await Client.AcceptNextSessionAsync(queue);
        await receiver.DeferMessageAsync(await Next(receiver));
        await receiver.DeadLetterMessageAsync(await Next(receiver));
        await receiver.CompleteMessageAsync(await receiver.ReceiveDeferredMessageAsync(1));
        await AssertHolds(queue);
        Assert.Equal("a", (await Take(DeadLetters(queue))).SessionId);
    }

    [Fact]
    public async Task SessionsAreListedInPages()
    {
        var queue = await NewSessionQueue();
        Assert.Empty(await All(Client.GetMessageSessionsAsync(queue)));
        string[] ids = [.. Enumerable.Range(100, 150).Select(number => $"s{number}")];
        await Send(queue, [.. ids.Select(id => InSession(id, "one"))]);
        await (await Client.AcceptSessionAsync(queue, "with state")).SetSessionStateAsync(new BinaryData("x"));
        Assert.Equal([.. ids, "with state"], await All(Client.GetMessageSessionsAsync(queue)));
        Assert.Equal(
            ["with state"],
            await All(Client.GetMessageSessionsAsync(queue, DateTimeOffset.UtcNow.AddMinutes(-10)))
        );
    }

    [Fact]
    public async Task SessionAndPlainClientsDoNotMix()
    {
        var (sessions, plain) = (await NewSessionQueue(), await NewQueue());
        await Assert.ThrowsAsync<InvalidOperationException>(() => Send(sessions, "without a session"));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Take(sessions));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Client.AcceptSessionAsync(plain, "a"));
    }

    [Fact]
    public async Task TheSdkCanTellThatNonExclusiveSessionsAreNotOffered()
    {
        var queue = await NewSessionQueue();
        await Assert.ThrowsAsync<NotSupportedException>(() =>
            Client.AcceptSessionAsync(
                queue,
                "a",
                new ServiceBusSessionReceiverOptions { EnableNonExclusiveSession = true }
            )
        );
    }
}
