using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class TimeTests : Scenario
{
    private static DateTimeOffset InAnHour => DateTimeOffset.UtcNow.AddHours(1);

    [Fact]
    public async Task AScheduledMessageWaitsAndCanBeCancelled()
    {
        var queue = await NewQueue();
        var sender = Client.CreateSender(queue);
        var numbers = await sender.ScheduleMessagesAsync([new("kept"), new("cancelled")], InAnHour);
        await sender.SendMessageAsync(new("annotated") { ScheduledEnqueueTime = InAnHour.AddMinutes(1) });
        await sender.SendMessageAsync(new("now"));
        await sender.CancelScheduledMessageAsync(numbers[1]);
        await AssertFails(MessageNotFound, () => sender.CancelScheduledMessageAsync(numbers[1]));

        Assert.Equal("now", (await Take(queue)).Body.ToString());
        Assert.Equal(
            [ServiceBusMessageState.Scheduled, ServiceBusMessageState.Scheduled],
            (await Peek(queue)).Select(message => message.State)
        );
        await Broker.Advance("2 h");
        var due = await Next(Client.CreateReceiver(queue), 2);
        Assert.Equal(["kept", "annotated"], Bodies(due));
        Assert.NotEqual(numbers[0], due[0].SequenceNumber);
    }

    [Fact]
    public async Task ATopicRoutesAScheduledMessageWhenItIsDue()
    {
        var topic = await NewTopic();
        await Client.CreateSender(topic).ScheduleMessageAsync(new("later"), InAnHour);
        var subscription = await Subscribe(topic, "late");
        await AssertHolds(subscription);
        await Broker.Advance("1 h");
        Assert.Equal("later", (await Take(subscription)).Body.ToString());
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task AnExpiredMessageIsDeadLetteredOrDropped(bool deadLettering)
    {
        var queue = await NewQueue(options =>
        {
            options.DefaultMessageTimeToLive = TimeSpan.FromHours(1);
            options.DeadLetteringOnMessageExpiration = deadLettering;
        });
        await Send(
            queue,
            new ServiceBusMessage("short") { TimeToLive = TimeSpan.FromMinutes(5) },
            new("capped") { TimeToLive = TimeSpan.FromDays(1) }
        );
        await Broker.Advance("6 min");
        var capped = await Take(queue);
        Assert.Equal(("capped", TimeSpan.FromHours(1)), (capped.Body.ToString(), capped.TimeToLive));
        Assert.Equal(
            deadLettering ? ["TTLExpiredException"] : [],
            (await Peek(DeadLetters(queue))).Select(dead => dead.DeadLetterReason)
        );
    }

    [Fact]
    public async Task ATimeToLiveMayExceedTheFiftyDaysThatTheAmqpHeaderHolds()
    {
        var queue = await NewQueue();
        var message = new ServiceBusMessage("long") { TimeToLive = TimeSpan.FromDays(100) };
        await Send(queue, message, message);
        await Broker.Advance("99 d");
        Assert.Equal(message.TimeToLive, (await Take(queue)).TimeToLive);
        await Broker.Advance("2 d");
        await AssertHolds(queue);
    }

    [Fact]
    public async Task ADuplicateIsDroppedWithinTheWindow()
    {
        var queue = await NewQueue(options =>
        {
            options.RequiresDuplicateDetection = true;
            options.DuplicateDetectionHistoryTimeWindow = TimeSpan.FromMinutes(10);
        });
        await Send(
            queue,
            new ServiceBusMessage("first") { MessageId = "a" },
            new("in the same batch") { MessageId = "a" }
        );
        Assert.Equal("first", (await Take(queue)).Body.ToString());
        await Send(queue, new ServiceBusMessage("after it was received") { MessageId = "a" });
        await Broker.Advance("11 min");
        await Send(queue, new ServiceBusMessage("after the window") { MessageId = "a" });
        await AssertHolds(queue, "after the window");
    }

    [Fact]
    public async Task AnIdleEntityIsDeleted()
    {
        var idle = await NewQueue(queue => queue.AutoDeleteOnIdle = TimeSpan.FromMinutes(10));
        var used = await NewQueue(queue => queue.AutoDeleteOnIdle = TimeSpan.FromMinutes(10));
        var topic = await NewTopic();
        await Subscribe(topic, "idle", configure: subscription =>
            subscription.AutoDeleteOnIdle = TimeSpan.FromMinutes(10)
        );
        await Broker.Advance("6 min");
        await Send(used, "one");
        await Send(topic, "arrivals do not keep a subscription");
        await Broker.Advance("6 min");
        Assert.False(await Admin.QueueExistsAsync(idle));
        Assert.False(await Admin.SubscriptionExistsAsync(topic, "idle"));
        Assert.True(await Admin.QueueExistsAsync(used));
    }
}
