namespace Interop;

/// <summary>With the Config.json that Microsoft ships with its emulator.</summary>
public class EmulatorTopologyTests : Scenario
{
    public override ValueTask InitializeAsync()
    {
        Assert.SkipWhen(Broker.Variable("BUSBAR_EMULATOR_TOPOLOGY") == "", "The reference folder is absent.");
        Use(
            new Broker(
                $"Endpoint=sb://localhost:{Broker.Port};SharedAccessKeyName=RootManageSharedAccessKey;"
                    + "SharedAccessKey=SAS_KEY_VALUE;UseDevelopmentEmulator=true;"
            )
        );
        return ValueTask.CompletedTask;
    }

    [Fact]
    public async Task EachSubscriptionReceivesByItsRule()
    {
        await Send(
            "topic.1",
            new ServiceBusMessage("json") { ContentType = "application/json" },
            Message("property", "prop1", "value1"),
            new ServiceBusMessage("sql") { MessageId = "123456", ApplicationProperties = { ["userProp1"] = "value1" } }
        );

        string[][] expected =
        [
            ["json"],
            ["property"],
            ["json", "property", "sql"],
            ["sql"],
        ];
        List<ServiceBusReceivedMessage> received = [];
        for (var index = 0; index < expected.Length; index++)
        {
            var receiver = Client.CreateReceiver("topic.1", $"subscription.{index + 1}");
            received = await Next(receiver, expected[index].Length);
            Assert.Equal(expected[index], Bodies(received));
            await Task.WhenAll(received.Select(message => receiver.CompleteMessageAsync(message)));
            await AssertHolds(receiver.EntityPath);
        }
        Assert.Equal("Entity", received[0].To);
        Assert.Equal("sql-filter-1", received[0].ApplicationProperties["RuleName"]);
    }

    [Fact]
    public async Task TheQueueDeadLettersOnRequestAndAfterThreeDeliveries()
    {
        await Send("queue.1", "refused", "poison");
        var receiver = Client.CreateReceiver("queue.1");
        await receiver.DeadLetterMessageAsync(await Next(receiver), "Invalid", "No supplier");
        for (var delivery = 1; delivery <= 3; delivery++)
        {
            await receiver.AbandonMessageAsync(await Next(receiver));
        }

        var dead = await Next(
            Client.CreateReceiver("queue.1", new ServiceBusReceiverOptions { SubQueue = SubQueue.DeadLetter }),
            2
        );
        Assert.Equal(["refused", "poison"], Bodies(dead));
        Assert.Equal(("Invalid", "No supplier"), (dead[0].DeadLetterReason, dead[0].DeadLetterErrorDescription));
        Assert.Equal("MaxDeliveryCountExceeded", dead[1].DeadLetterReason);
        await AssertHolds("queue.1");
    }
}
