using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class RoutingTests : Scenario
{
    [Fact]
    public async Task PlainRulesShareOneCopyAndEachActionMakesAnother()
    {
        var topic = await NewTopic();
        var subscription = await Subscribe(topic, "s", "total > 10");
        var rules = Client.CreateRuleManager(topic, "s");
        await rules.CreateRuleAsync("plain", new TrueRuleFilter());
        await rules.CreateRuleAsync(new("double") { Action = new SqlRuleAction("SET total = total * 2") });
        await rules.CreateRuleAsync(
            new("never", new FalseRuleFilter()) { Action = new SqlRuleAction("SET total = 0") }
        );
        await Send(topic, Message("order", "total", 21L));

        var copies = (await Peek(subscription))
            .Select(copy => copy.ApplicationProperties)
            .OrderBy(properties => properties["total"]);
        Assert.Equal(
            [(21L, null), (42L, "double")],
            copies.Select(copy => ((long)copy["total"], copy.GetValueOrDefault("RuleName")))
        );
    }

    [Fact]
    public async Task TheRuleManagerAddsListsAndRemoves()
    {
        var topic = await NewTopic();
        await Admin.CreateSubscriptionAsync(topic, "s");
        var manager = Client.CreateRuleManager(topic, "s");
        var initial = Assert.Single(await All(manager.GetRulesAsync()));
        Assert.Equal((RuleProperties.DefaultRuleName, null), (initial.Name, initial.Action));
        Assert.IsType<TrueRuleFilter>(initial.Filter);
        await manager.DeleteRuleAsync(initial.Name);
        Assert.Empty(await All(manager.GetRulesAsync()));

        var correlation = new CorrelationRuleFilter("c")
        {
            Subject = "order",
            ReplyTo = "r",
            ApplicationProperties = { ["count"] = 3, ["region"] = "EU" },
        };
        CreateRuleOptions[] wanted =
        [
            new("a", correlation),
            new("b", new SqlRuleFilter("region = 'UK'")) { Action = new SqlRuleAction("SET x = 1") },
        ];
        foreach (var rule in wanted)
        {
            await manager.CreateRuleAsync(rule);
        }
        Assert.Equal(wanted, (await All(manager.GetRulesAsync())).Select(rule => new CreateRuleOptions(rule)));

        await AssertFails(MessagingEntityAlreadyExists, () => manager.CreateRuleAsync("a", new TrueRuleFilter()));
        await AssertFails(MessagingEntityNotFound, () => manager.DeleteRuleAsync("missing"));
        await Assert.ThrowsAsync<ArgumentException>(() => manager.CreateRuleAsync("bad", new SqlRuleFilter("total >")));
        await Send(topic, Message("uk", "region", "UK"), Message("us", "region", "US"));
        await AssertHolds(manager.SubscriptionPath, "uk");
    }

    [Fact]
    public async Task TheRuleManagerListsInPages()
    {
        var topic = await NewTopic();
        await Subscribe(topic, "s");
        var manager = Client.CreateRuleManager(topic, "s");
        await Task.WhenAll(
            Enumerable
                .Range(0, 120)
                .Select(number => manager.CreateRuleAsync($"r{number}", new CorrelationRuleFilter($"{number}")))
        );
        Assert.Equal(121, (await All(manager.GetRulesAsync())).DistinctBy(rule => rule.Name).Count());
    }

    [Fact]
    public async Task OneSubscriptionsFailureCostsNoOtherItsCopy()
    {
        var (topic, target) = (await NewTopic(), await NewQueue());
        var badRule = await Subscribe(topic, "bad-rule", "total > 10");
        var badForward = await Subscribe(topic, "bad-forward", configure: options => options.ForwardTo = target);
        var healthy = await Subscribe(topic, "healthy");
        await Admin.DeleteQueueAsync(target);
        await Send(topic, Message("order", "total", "text"));

        await AssertHolds(healthy, "order");
        var dead = await Take(DeadLetters(badRule));
        Assert.Equal(("FilterException", "FilteringEngine"), (dead.DeadLetterReason, dead.DeadLetterSource));
        Assert.Equal("order", (await Take(DeadLetters(badForward))).Body.ToString());
    }

    [Fact]
    public async Task MessagesAndDeadLettersAreForwarded()
    {
        var errors = await NewQueue();
        var work = await NewQueue(queue => queue.ForwardDeadLetteredMessagesTo = errors);
        var topic = await NewTopic();
        var subscription = await Subscribe(topic, "s", configure: options => options.ForwardTo = work);
        await Send(topic, "one");
        var receiver = Client.CreateReceiver(work);
        await receiver.DeadLetterMessageAsync(await Next(receiver), "Invalid");

        var dead = await Take(errors);
        Assert.Equal(("Invalid", work), (dead.DeadLetterReason, dead.DeadLetterSource));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Take(subscription));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Take(DeadLetters(work)));
    }

    [Fact]
    public async Task AMessageMakesAtMostFourHops()
    {
        List<string> chain = [await NewQueue()];
        while (chain.Count < 6)
        {
            chain.Insert(0, await NewQueue(queue => queue.ForwardTo = chain[0]));
        }
        await Send(chain[1], "four hops");
        await Send(chain[0], "five hops");
        Assert.Equal("Maximum transfer hop count is exceeded.", (await Take(DeadLetters(chain[4]))).DeadLetterReason);
        await AssertHolds(chain[5], "four hops");
    }

    [Fact]
    public async Task AnUnmatchedMessageIsDroppedRejectedOrCaught()
    {
        var topic = await NewTopic();
        await Subscribe(topic, "eu", "region = 'EU'");
        var rest = await Subscribe(topic, "rest", "1=0");
        await Send(topic, "dropped");
        Assert.Equal(1, (int)(await Broker.Describe(topic))["counts"]!["unmatched"]!);

        await Broker.Apply("topic", topic, new { unmatchedMessages = "Reject" });
        var error = await Assert.ThrowsAsync<ServiceBusException>(() => Send(topic, "rejected"));
        Assert.Contains("No subscription", error.Message);

        await Broker.Apply("topic", topic, new { unmatchedMessages = "CatchAll", catchAllSubscription = "rest" });
        TopicProperties properties = await Admin.GetTopicAsync(topic);
        properties.UserMetadata = "An update leaves the catch-all alone.";
        await Admin.UpdateTopicAsync(properties);
        await Send(topic, Message("matched", "region", "EU"), new("caught"));
        await AssertHolds(rest, "caught");
    }
}
