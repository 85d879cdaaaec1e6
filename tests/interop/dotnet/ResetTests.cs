using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class ResetTests : Scenario
{
    [Fact]
    public async Task AResetEmptiesEverythingAndOpenLinksCarryOn()
    {
        var queue = await NewQueue(options => options.RequiresDuplicateDetection = true);
        var sender = Client.CreateSender(queue);
        var receiver = Client.CreateReceiver(queue);
        await sender.SendMessagesAsync(
            [new("locked") { MessageId = "seen" }, new("dead"), new("deferred"), new("active")]
        );
        await sender.ScheduleMessageAsync(new("scheduled"), DateTimeOffset.UtcNow.AddHours(1));
        var locked = await Next(receiver);
        await receiver.DeadLetterMessageAsync(await Next(receiver));
        await receiver.DeferMessageAsync(await Next(receiver));

        await Broker.Run("reset");
        Assert.Equal(0, (await Admin.GetQueueRuntimePropertiesAsync(queue)).Value.TotalMessageCount);
        await AssertFails(MessageLockLost, () => receiver.CompleteMessageAsync(locked));
        await Broker.Advance("2 h");
        await sender.SendMessageAsync(new("no duplicate now") { MessageId = "seen" });
        Assert.Equal("no duplicate now", (await Next(receiver)).Body.ToString());
        await AssertHolds(queue, "no duplicate now");
    }

    [Fact]
    public async Task AResetFreesSessionsAndClearsTheirState()
    {
        var queue = await NewSessionQueue();
        await Send(queue, InSession("s", "old"));
        var leftOpen = await Connect().AcceptSessionAsync(queue, "s");
        await leftOpen.SetSessionStateAsync(new("state"));

        await Broker.Run("reset");
        await Send(queue, InSession("s", "new"));
        var session = await Client.AcceptSessionAsync(queue, "s");
        Assert.Null(await session.GetSessionStateAsync());
        Assert.Equal("new", (await Next(session)).Body.ToString());
    }

    [Fact]
    public async Task AResetKeepsRulesAndAReceiverThatPeekedSeesWhatComesAfter()
    {
        var topic = await NewTopic();
        var subscription = await Subscribe(topic, "eu", "region = 'EU'");
        await Send(topic, Message("old", "region", "EU"));
        var receiver = Client.CreateReceiver(subscription);
        Assert.NotNull(await receiver.PeekMessageAsync());

        await Broker.Run("reset");
        await Send(topic, Message("other", "region", "US"), Message("new", "region", "EU"));
        Assert.Equal(["new"], Bodies(await receiver.PeekMessagesAsync(10)));
    }
}
