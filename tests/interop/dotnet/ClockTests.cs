using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

/// <summary>SDKs compare the broker's times with their own clock, which is neither shifted nor paused.</summary>
public class ClockTests : Scenario
{
    private static readonly TimeSpan ShortestLock = TimeSpan.FromSeconds(5);

    public override async ValueTask DisposeAsync()
    {
        await Broker.Run("clock", "resume");
        await base.DisposeAsync();
        GC.SuppressFinalize(this);
    }

    [Theory]
    [InlineData(false)]
    [InlineData(true)]
    public async Task TokensLocksAndSchedulesWorkNinetyDaysAhead(bool paused)
    {
        var queue = await NewQueue();
        var earlierSender = Client.CreateSender(queue);
        await earlierSender.SendMessageAsync(new("before"));
        await Broker.Run("clock", paused ? "pause" : "resume");
        await Broker.Run("clock", "advance", "90 d");

        await earlierSender.SendMessageAsync(new("on a token from before"));
        Assert.True(await Admin.QueueExistsAsync(queue));
        var receiver = Connect().CreateReceiver(queue);
        var messages = await Next(receiver, 2);
        AssertAbout(TimeSpan.FromDays(-90), messages[0].EnqueuedTime);
        AssertAbout(TimeSpan.Zero, messages[1].EnqueuedTime);

        await Broker.Advance("50 s");
        await receiver.RenewMessageLockAsync(messages[0]);
        AssertAbout(TimeSpan.FromMinutes(1), messages[0].LockedUntil);
        await Broker.Advance("20 s");
        await receiver.CompleteMessageAsync(messages[0]);
        await AssertFails(MessageLockLost, () => receiver.CompleteMessageAsync(messages[1]));
        await Take(queue);

        await earlierSender.ScheduleMessageAsync(new("later"), DateTimeOffset.UtcNow.AddHours(1));
        await Broker.Advance("55 min");
        Assert.Equal(ServiceBusMessageState.Scheduled, Assert.Single(await Peek(queue)).State);
        await Broker.Advance("5 min");
        Assert.Equal("later", (await Take(queue)).Body.ToString());
    }

    [Fact]
    public async Task APauseKeepsLocksAndSchedulesWhileRealTimePasses()
    {
        await Broker.Run("clock", "pause");
        var (queue, receiver, message) = await Locked(options => options.LockDuration = ShortestLock);
        await Client.CreateSender(queue).ScheduleMessageAsync(new("due"), DateTimeOffset.UtcNow + ShortestLock);
        var chats = await NewQueue(options => (options.RequiresSession, options.LockDuration) = (true, ShortestLock));
        await Send(chats, InSession("s", "one"));
        var session = await Client.AcceptNextSessionAsync(chats);
        var sessionMessage = await Next(session);

        // As long as a stop in a debugger that would have cost both locks.
        Assert.Null(await Client.CreateReceiver(queue).ReceiveMessageAsync(ShortestLock + TimeSpan.FromSeconds(1)));
        await receiver.CompleteMessageAsync(message);
        await session.CompleteMessageAsync(sessionMessage);

        await Broker.Run("clock", "resume");
        await Broker.Advance("5 s");
        Assert.Equal("due", (await Take(queue)).Body.ToString());
    }

    [Fact]
    public async Task WaitingForASessionStillTimesOutDuringAPause()
    {
        var queue = await NewSessionQueue();
        await Broker.Run("clock", "pause");
        var hasty = Connect(configure: options => options.RetryOptions.TryTimeout = TimeSpan.FromSeconds(2));
        await AssertFails(ServiceTimeout, () => hasty.AcceptNextSessionAsync(queue));
    }

    [Fact]
    public async Task AProcessorRenewsItsLockOnAShiftedClock()
    {
        var queue = await NewQueue(options => options.LockDuration = TimeSpan.FromSeconds(20));
        await Broker.Advance("90 d");
        await Send(queue, "one");
        var renewed = new TaskCompletionSource();
        await using var processor = Client.CreateProcessor(queue);
        processor.ProcessErrorAsync += args => Task.FromResult(renewed.TrySetException(args.Exception));
        processor.ProcessMessageAsync += async args =>
        {
            for (var first = args.Message.LockedUntil; args.Message.LockedUntil == first; )
            {
                await Task.Delay(50, args.CancellationToken);
            }
            await args.CompleteMessageAsync(args.Message);
            renewed.TrySetResult();
        };
        await processor.StartProcessingAsync();
        await renewed.Task.WaitAsync(Patience);
        await AssertHolds(queue);
    }

    /// <summary>Loosely: a time on the broker's own clock would be months off.</summary>
    private static void AssertAbout(TimeSpan fromNow, DateTimeOffset actual) =>
        Assert.Equal(DateTimeOffset.UtcNow + fromNow, actual, TimeSpan.FromMinutes(5));
}
