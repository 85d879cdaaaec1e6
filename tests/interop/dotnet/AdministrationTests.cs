using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class AdministrationTests : Scenario
{
    [Fact]
    public async Task AQueueKeepsEverySetting()
    {
        var wanted = new CreateQueueOptions(NewName())
        {
            LockDuration = TimeSpan.FromSeconds(45),
            MaxSizeInMegabytes = 2048,
            MaxMessageSizeInKilobytes = 1024,
            RequiresDuplicateDetection = true,
            DuplicateDetectionHistoryTimeWindow = TimeSpan.FromMinutes(2),
            RequiresSession = true,
            DefaultMessageTimeToLive = TimeSpan.FromDays(2),
            AutoDeleteOnIdle = TimeSpan.FromHours(1),
            DeadLetteringOnMessageExpiration = true,
            MaxDeliveryCount = 8,
            EnableBatchedOperations = false,
            Status = EntityStatus.SendDisabled,
            UserMetadata = "<notes> & \"more\"",
            AuthorizationRules =
            {
                new SharedAccessAuthorizationRule("all", [AccessRights.Manage, AccessRights.Send, AccessRights.Listen]),
            },
        };
        QueueProperties created = await Admin.CreateQueueAsync(wanted);
        Assert.Equal(wanted, new CreateQueueOptions(created));

        (created.MaxDeliveryCount, created.DefaultMessageTimeToLive) = (3, TimeSpan.MaxValue);
        Assert.Equal(created, (await Admin.UpdateQueueAsync(created)).Value);
        Assert.Equal(created, (await Admin.GetQueueAsync(wanted.Name)).Value);
        await Admin.DeleteQueueAsync(wanted.Name);
        Assert.False(await Admin.QueueExistsAsync(wanted.Name));
    }

    [Fact]
    public async Task ATopicAndASubscriptionKeepEverySetting()
    {
        var wantedTopic = new CreateTopicOptions(NewName())
        {
            DefaultMessageTimeToLive = TimeSpan.FromDays(2),
            MaxSizeInMegabytes = 3072,
            MaxMessageSizeInKilobytes = 256,
            RequiresDuplicateDetection = true,
            SupportOrdering = true,
            UserMetadata = "notes",
        };
        TopicProperties topic = await Admin.CreateTopicAsync(wantedTopic);
        Assert.Equal(wantedTopic, new CreateTopicOptions(topic));
        topic.AutoDeleteOnIdle = TimeSpan.FromDays(1);
        await Admin.UpdateTopicAsync(topic);
        Assert.Equal(topic, (await Admin.GetTopicAsync(topic.Name)).Value);

        var wanted = new CreateSubscriptionOptions(topic.Name, "s")
        {
            LockDuration = TimeSpan.FromMinutes(5),
            RequiresSession = true,
            DeadLetteringOnMessageExpiration = true,
            EnableDeadLetteringOnFilterEvaluationExceptions = false,
            UserMetadata = "notes",
        };
        SubscriptionProperties subscription = await Admin.CreateSubscriptionAsync(wanted);
        Assert.Equal(wanted, new CreateSubscriptionOptions(subscription));
        subscription.MaxDeliveryCount = 2;
        await Admin.UpdateSubscriptionAsync(subscription);
        Assert.Equal(subscription, Assert.Single(await All(Admin.GetSubscriptionsAsync(topic.Name))));

        await Admin.DeleteSubscriptionAsync(topic.Name, "s");
        Assert.False(await Admin.SubscriptionExistsAsync(topic.Name, "s"));
        await Admin.DeleteTopicAsync(topic.Name);
        Assert.False(await Admin.TopicExistsAsync(topic.Name));
    }

    [Fact]
    public async Task AForwardReadsBackAndSurvivesAnUpdate()
    {
        var target = await NewQueue();
        var source = await NewQueue(queue => queue.ForwardTo = target);
        await Update(source, properties => properties.MaxDeliveryCount = 2);
        Assert.EndsWith("/" + target, (await Admin.GetQueueAsync(source)).Value.ForwardTo);
        await Send(source, "one");
        Assert.Equal("one", (await Take(target)).Body.ToString());
    }

    [Fact]
    public async Task RulesKeepTheirTypedParameters()
    {
        var topic = await NewTopic();
        await Admin.CreateSubscriptionAsync(topic, "s");
        await Admin.DeleteRuleAsync(topic, "s", RuleProperties.DefaultRuleName);
        var sql = new SqlRuleFilter("total > @limit AND due < @date AND region = @region AND wait < @wait")
        {
            Parameters =
            {
                ["@limit"] = 100,
                ["@date"] = new DateTime(2030, 1, 2, 0, 0, 0, DateTimeKind.Utc),
                ["@region"] = "EU",
                ["@wait"] = TimeSpan.FromHours(1),
            },
        };
        CreateRuleOptions[] wanted =
        [
            new("a", sql) { Action = new SqlRuleAction("SET rate = @rate") { Parameters = { ["@rate"] = 0.5 } } },
            new(
                "b",
                new CorrelationRuleFilter
                {
                    Subject = "order",
                    ApplicationProperties = { ["big"] = 5_000_000_000L, ["rush"] = true },
                }
            ),
            new("c", new FalseRuleFilter()),
        ];
        foreach (var rule in wanted)
        {
            await Admin.CreateRuleAsync(topic, "s", rule);
        }
        Assert.Equal(wanted, (await All(Admin.GetRulesAsync(topic, "s"))).Select(rule => new CreateRuleOptions(rule)));

        RuleProperties changed = await Admin.GetRuleAsync(topic, "s", "c");
        changed.Filter = new SqlRuleFilter("sys.Label = 'now'");
        await Admin.UpdateRuleAsync(topic, "s", changed);
        await Send(topic, new ServiceBusMessage("matched") { Subject = "now" }, new("unmatched"));
        await AssertHolds($"{topic}/Subscriptions/s", "matched");
    }

    [Fact]
    public async Task ListsComeInPages()
    {
        var topic = await NewTopic();
        string[] names = [.. Enumerable.Range(100, 105).Select(number => $"{topic}-{number}")];
        await Task.WhenAll(
            names.Select(name =>
                Task.WhenAll(
                    Admin.CreateQueueAsync(name),
                    Admin.CreateTopicAsync("t" + name),
                    Admin.CreateSubscriptionAsync(topic, name)
                )
            )
        );
        Assert.Equal(
            names,
            (await All(Admin.GetQueuesAsync())).Select(queue => queue.Name).Where(name => name.StartsWith(topic))
        );
        Assert.Equal(
            names.Length,
            (await All(Admin.GetTopicsRuntimePropertiesAsync())).Count(each => each.Name.StartsWith("t" + topic))
        );
        Assert.Equal(
            names,
            (await All(Admin.GetSubscriptionsAsync(topic))).Select(subscription => subscription.SubscriptionName)
        );
    }

    [Fact]
    public async Task RuntimePropertiesCount()
    {
        var (queue, receiver, message) = await Locked();
        await receiver.DeadLetterMessageAsync(message);
        await Send(
            queue,
            new ServiceBusMessage("a"),
            new("b"),
            new("c") { ScheduledEnqueueTime = DateTimeOffset.UtcNow.AddHours(1) }
        );
        QueueRuntimeProperties counts = await Admin.GetQueueRuntimePropertiesAsync(queue);
        Assert.Equal(
            (2, 1, 1, 4),
            (
                counts.ActiveMessageCount,
                counts.DeadLetterMessageCount,
                counts.ScheduledMessageCount,
                counts.TotalMessageCount
            )
        );
        Assert.True(counts.SizeInBytes > 0);
        Assert.InRange(counts.CreatedAt, DateTimeOffset.UtcNow.AddMinutes(-5), DateTimeOffset.UtcNow);

        var topic = await NewTopic();
        await Subscribe(topic, "s");
        await Admin.CreateRuleAsync(topic, "s", new("c", new CorrelationRuleFilter("c")));
        await Send(topic, "one");
        TopicRuntimeProperties totals = await Admin.GetTopicRuntimePropertiesAsync(topic);
        Assert.Equal((1, 1, 1), (totals.SubscriptionCount, totals.SqlFilterCount, totals.CorrelationFilterCount));
        Assert.Equal(1, (await Admin.GetSubscriptionRuntimePropertiesAsync(topic, "s")).Value.ActiveMessageCount);
        Assert.Equal(MessagingSku.Standard, (await Admin.GetNamespacePropertiesAsync()).Value.MessagingSku);
    }

    [Fact]
    public async Task RefusalsAreAzuresExceptions()
    {
        var (queue, topic) = (await NewQueue(), await NewTopic());
        await Subscribe(topic, "s");
        await AssertFails(MessagingEntityAlreadyExists, () => Admin.CreateQueueAsync(queue));
        await AssertFails(MessagingEntityAlreadyExists, () => Admin.CreateTopicAsync(queue));
        await AssertFails(MessagingEntityAlreadyExists, () => Admin.CreateSubscriptionAsync(topic, "s"));
        await AssertFails(MessagingEntityAlreadyExists, () => Admin.CreateRuleAsync(topic, "s", new("filter")));
        await AssertFails(MessagingEntityNotFound, () => Admin.GetQueueAsync("missing"));
        await AssertFails(MessagingEntityNotFound, () => Admin.GetQueueAsync(topic));
        await AssertFails(MessagingEntityNotFound, () => Admin.DeleteTopicAsync("missing"));
        await AssertFails(MessagingEntityNotFound, () => Admin.CreateSubscriptionAsync("missing", "s"));
        await AssertFails(MessagingEntityNotFound, () => Admin.GetRuleAsync(topic, "s", "missing"));
        await Assert.ThrowsAsync<ArgumentException>(() =>
            NewQueue(options => options.LockDuration = TimeSpan.FromMinutes(6))
        );
        await Assert.ThrowsAsync<ArgumentException>(() => NewQueue(options => options.ForwardTo = "missing"));
        await Assert.ThrowsAsync<ArgumentException>(() =>
            Admin.CreateRuleAsync(topic, "s", new("bad", new SqlRuleFilter("total >")))
        );
    }
}
