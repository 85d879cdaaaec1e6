using System.Reflection;
using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class EntityTests : Scenario
{
    [Fact]
    public async Task AMissingEntityIsNotFound()
    {
        await AssertFails(MessagingEntityNotFound, () => Send("missing", "one"));
        await AssertFails(MessagingEntityNotFound, () => Take("missing"));
        await AssertFails(MessagingEntityNotFound, () => Peek("missing"));
        await AssertFails(MessagingEntityNotFound, () => Client.AcceptNextSessionAsync("missing"));
        await AssertFails(MessagingEntityNotFound, async () => await Take($"{await NewTopic()}/Subscriptions/missing"));
    }

    [Fact]
    public async Task OpenClientsFollowADeletionAndARecreation()
    {
        var (queue, receiver, _) = await Locked();
        var sender = Client.CreateSender(queue);
        await sender.SendMessageAsync(new("before"));
        await Admin.DeleteQueueAsync(queue);
        await AssertFails(MessagingEntityNotFound, () => sender.SendMessageAsync(new("between")));
        await AssertFails(MessagingEntityNotFound, () => Next(receiver));
        await Admin.CreateQueueAsync(queue);
        await sender.SendMessageAsync(new("after"));
        Assert.Equal("after", (await Next(receiver)).Body.ToString());
    }

    [Fact]
    public async Task EachEntityIsUsedInItsOwnDirection()
    {
        var topic = await NewTopic();
        var subscription = await Subscribe(topic, "s");
        await Assert.ThrowsAsync<InvalidOperationException>(() => Take(topic));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Send(subscription, "one"));
        await Assert.ThrowsAsync<InvalidOperationException>(async () =>
            await Send(DeadLetters(await NewQueue()), "one")
        );
    }

    [Fact]
    public async Task StatusStopsSendsOrReceivesAndKeepsMessages()
    {
        var queue = await NewQueue(options => options.Status = EntityStatus.ReceiveDisabled);
        var sender = Client.CreateSender(queue);
        await sender.SendMessagesAsync([new("one"), new("two")]);
        await AssertFails(MessagingEntityDisabled, () => Take(queue));

        await Update(queue, properties => properties.Status = EntityStatus.SendDisabled);
        await AssertFails(MessagingEntityDisabled, () => sender.SendMessageAsync(new("refused")));
        await AssertFails(MessagingEntityDisabled, () =>
            sender.ScheduleMessageAsync(new("refused"), DateTimeOffset.UtcNow.AddHours(1))
        );
        Assert.Equal("one", (await Take(queue)).Body.ToString());

        await Update(queue, properties => properties.Status = EntityStatus.Disabled);
        await AssertFails(MessagingEntityDisabled, () => Send(queue, "refused"));
        await AssertFails(MessagingEntityDisabled, () => Take(queue));
        await Update(queue, properties => properties.Status = EntityStatus.Active);
        await AssertHolds(queue, "two");
    }

    [Fact]
    public async Task AFullQueueRefusesUntilThereIsRoom()
    {
        var queue = NewName();
        await Broker.Apply("queue", queue, new { maxSizeInMegabytes = 1 });
        var message = new ServiceBusMessage(new byte[250_000]);
        for (var sent = 0; sent < 4; sent++)
        {
            await Send(queue, message);
        }
        await AssertFails(QuotaExceeded, () => Send(queue, message));
        await Take(queue);
        await Send(queue, message);
    }

    [Fact]
    public async Task BatchDeleteAndPurgeSpareLockedMessages()
    {
        var (queue, receiver, _) = await Locked();
        await Send(queue, [.. Enumerable.Repeat("old", 1200)]);

        // Only the SDK's previews make these two public.
        Task<int> Call(string method, params object?[] arguments) =>
            (Task<int>)
                typeof(ServiceBusReceiver)
                    .GetMethod(method, BindingFlags.Instance | BindingFlags.NonPublic)!
                    .Invoke(receiver, [.. arguments, CancellationToken.None])!;

        Assert.Equal(0, await Call("DeleteMessagesAsync", 10, DateTimeOffset.UtcNow.AddHours(-1)));
        Assert.Equal(10, await Call("DeleteMessagesAsync", 10, null));
        Assert.Equal(1190, await Call("PurgeMessagesAsync", DateTimeOffset.UtcNow));
        await AssertHolds(queue, "one");
    }

    [Theory]
    [InlineData("team/billing/in", "Team/Billing/In")]
    [InlineData("shop.contracts~orderplaced", "shop.contracts/orderplaced")]
    public async Task FrameworksNamesWork(string name, string otherSpelling)
    {
        await Admin.CreateTopicAsync(name);
        await Admin.CreateQueueAsync(name + "_error");
        await Subscribe(name, "direct");
        await Subscribe(name, "forwarding", configure: options => options.ForwardTo = name + "_error");
        await Send(name, "one");
        Assert.True(await Admin.TopicExistsAsync(otherSpelling));
        Assert.Equal("one", (await Next(Client.CreateReceiver(otherSpelling, "direct"))).Body.ToString());
        Assert.Equal("one", (await Take(name + "_error")).Body.ToString());
    }
}
