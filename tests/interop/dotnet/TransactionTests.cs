using System.Transactions;

namespace Interop;

public class TransactionTests : Scenario
{
    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task SendsAndSettlementsTakeEffectTogether(bool commit)
    {
        var (queue, receiver, message) = await Locked();
        var sender = Client.CreateSender(queue);
        using (var scope = Transaction())
        {
            await receiver.CompleteMessageAsync(message);
            await sender.SendMessageAsync(new("two"));
            await sender.SendMessagesAsync([new("three"), new("four")]);
            using (new TransactionScope(TransactionScopeOption.Suppress, TransactionScopeAsyncFlowOption.Enabled))
            {
                await AssertHolds(queue, "one");
            }
            CompleteIf(commit, scope);
        }
        await AssertHolds(queue, commit ? ["two", "three", "four"] : ["one"]);
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task AMessageCanBeSettledAgainAfterARollback(bool sessions)
    {
        var queue = await NewQueue(options => options.RequiresSession = sessions);
        await Send(queue, InSession("a", "one"));
        var receiver = sessions ? await Client.AcceptNextSessionAsync(queue) : Client.CreateReceiver(queue);
        var message = await Next(receiver);
        using (Transaction())
        {
            await receiver.DeadLetterMessageAsync(message, "Rolled back");
        }
        await receiver.CompleteMessageAsync(message);
        await AssertHolds(queue);
        await AssertHolds(DeadLetters(queue));
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task ManagementOperationsTakePart(bool commit)
    {
        var queue = await NewSessionQueue();
        var sender = Client.CreateSender(queue);
        var later = DateTimeOffset.UtcNow.AddHours(1);
        await sender.SendMessageAsync(InSession("a", "deferred"));
        var number = await sender.ScheduleMessageAsync(InSession("a", "old"), later);
        var receiver = await Client.AcceptSessionAsync(queue, "a");
        await receiver.DeferMessageAsync(await Next(receiver));
        var deferred = await receiver.ReceiveDeferredMessageAsync(1);
        using (var scope = Transaction())
        {
            await receiver.CompleteMessageAsync(deferred);
            await receiver.SetSessionStateAsync(new BinaryData("done"));
            await sender.CancelScheduledMessageAsync(number);
            await sender.ScheduleMessageAsync(InSession("a", "new"), later);
            CompleteIf(commit, scope);
        }
        await AssertHolds(queue, commit ? ["new"] : ["deferred", "old"]);
        Assert.Equal(commit ? "done" : null, (await receiver.GetSessionStateAsync())?.ToString());
    }

    [Theory]
    [InlineData(true)]
    [InlineData(false)]
    public async Task ACrossEntityTransactionReachesQueuesAndTopics(bool commit)
    {
        var client = ConnectAcrossEntities();
        var (input, receiver, message) = await Locked(client: client);
        var (output, topic) = (await NewQueue(), await NewTopic());
        var subscription = await Subscribe(topic, "s");
        using (var scope = Transaction())
        {
            await receiver.CompleteMessageAsync(message);
            await client.CreateSender(output).SendMessageAsync(new("command"));
            await client.CreateSender(topic).SendMessageAsync(new("event"));
            CompleteIf(commit, scope);
        }
        await AssertHolds(input, commit ? [] : ["one"]);
        await AssertHolds(output, commit ? ["command"] : []);
        await AssertHolds(subscription, commit ? ["event"] : []);
    }

    [Fact]
    public async Task ACrossEntityTransactionMayStartAtASubscription()
    {
        var (topic, output) = (await NewTopic(), await NewQueue());
        var subscription = await Subscribe(topic, "s");
        await Send(topic, "one");
        var client = ConnectAcrossEntities();
        var receiver = client.CreateReceiver(subscription);
        var message = await Next(receiver);
        using (var scope = Transaction())
        {
            await client.CreateSender(output).SendMessageAsync(new("two"));
            await receiver.CompleteMessageAsync(message);
            scope.Complete();
        }
        await AssertHolds(subscription);
        await AssertHolds(output, "two");
    }

    [Fact]
    public async Task ACrossEntityClientReceivesFromItsFirstEntityOnly()
    {
        var client = ConnectAcrossEntities();
        var (first, other) = (await NewQueue(), await NewQueue());
        await client.CreateSender(first).SendMessageAsync(new("one"));
        await Assert.ThrowsAsync<InvalidOperationException>(() => Next(client.CreateReceiver(other)));

        var receiver = client.CreateReceiver(first);
        using (var scope = Transaction())
        {
            await receiver.CompleteMessageAsync(await Next(receiver));
            await client.CreateSender(other).SendMessageAsync(new("two"));
            scope.Complete();
        }
        await AssertHolds(other, "two");
    }

    [Fact]
    public async Task ADisabledDestinationLeavesATransferDeadLetter()
    {
        var client = ConnectAcrossEntities();
        var (input, receiver, message) = await Locked(client: client);
        var output = await NewQueue(queue => queue.Status = EntityStatus.SendDisabled);
        using (var scope = Transaction())
        {
            await receiver.CompleteMessageAsync(message);
            await client.CreateSender(output).SendMessageAsync(new("stranded"));
            scope.Complete();
        }
        Assert.Equal(1, (await Admin.GetQueueRuntimePropertiesAsync(input)).Value.TransferDeadLetterMessageCount);
        var stranded = Client.CreateReceiver(
            input,
            new ServiceBusReceiverOptions { SubQueue = SubQueue.TransferDeadLetter }
        );
        Assert.Equal("stranded", (await Next(stranded)).Body.ToString());
    }

    [Fact]
    public async Task AnOrdinaryTransactionCoversOneEntityAndAHundredMessages()
    {
        var (first, second) = (Client.CreateSender(await NewQueue()), Client.CreateSender(await NewQueue()));
        using var scope = Transaction();
        await first.SendMessagesAsync(Enumerable.Repeat(new ServiceBusMessage("x"), 100));
        await Assert.ThrowsAsync<InvalidOperationException>(() => second.SendMessageAsync(new("elsewhere")));
        await AssertFails(ServiceBusFailureReason.QuotaExceeded, () => first.SendMessageAsync(new("too many")));
    }

    [Theory]
    [InlineData("61 s")] // The lock is lost.
    [InlineData("3 min")] // The transaction times out.
    public async Task ACommitThatComesTooLateChangesNothing(string delay)
    {
        var (queue, receiver, message) = await Locked();
        var scope = Transaction();
        await Client.CreateSender(queue).SendMessageAsync(new("two"));
        await receiver.CompleteMessageAsync(message);
        await Broker.Advance(delay);
        scope.Complete();
        Assert.ThrowsAny<TransactionException>(scope.Dispose);
        await AssertHolds(queue, "one");
    }

    private static void CompleteIf(bool commit, TransactionScope scope)
    {
        if (commit)
        {
            scope.Complete();
        }
    }
}
