// Times jobs through the .NET SDK, on the entities of sdk_jobs.py. Prints each job's name and seconds.
// Usage: Timing CONNECTION COUNT

using System.Diagnostics;
using System.Transactions;
using Azure.Messaging.ServiceBus;
using Azure.Messaging.ServiceBus.Administration;

var count = int.Parse(args[1]);
var body = new string('x', 1024);
await using var client = new ServiceBusClient(args[0]);
var administration = new ServiceBusAdministrationClient(args[0]);
var receiver = client.CreateReceiver("plain");

await Time("send in batches", () => Send("plain", count * 10, _ => new(body)));
await Time("peek", async () =>
{
    while ((await receiver.PeekMessagesAsync(250)).Count > 0) { }
});
await Time("receive and complete", () => Complete(receiver, count * 10));
await Time("send one at a time", async () =>
{
    await using var sender = client.CreateSender("plain");
    for (var index = 0; index < count; index++)
    {
        await sender.SendMessageAsync(new(body));
    }
});
await Time("complete and send in a transaction", async () =>
{
    await using var sender = client.CreateSender("plain");
    for (var index = 0; index < count; index++)
    {
        var message = await receiver.ReceiveMessageAsync();
        using var transaction = new TransactionScope(TransactionScopeAsyncFlowOption.Enabled);
        await receiver.CompleteMessageAsync(message);
        await sender.SendMessageAsync(new(body));
        transaction.Complete();
    }
});
await Time("send with duplicate detection", () => Send("unique", count * 10, index => new(body) { MessageId = $"{index / 2}" }));
await Time("send past LIKE rules", () => Send("likes", count * 10, _ => new(body) { Subject = "order-7-eu" }));
await Time("schedule and cancel", async () =>
{
    await using var sender = client.CreateSender("plain");
    for (var index = 0; index < count; index += 10)
    {
        var messages = Enumerable.Range(0, 100).Select(_ => new ServiceBusMessage(body));
        var numbers = await sender.ScheduleMessagesAsync(messages, DateTimeOffset.UtcNow.AddDays(1));
        await sender.CancelScheduledMessagesAsync(numbers.Take(50));
    }
});
await Send("chats", count * 10, index => new(body) { SessionId = $"{index / 10}" });
await Time("take and complete sessions", async () =>
{
    for (var index = 0; index < count; index++)
    {
        await using var session = await client.AcceptNextSessionAsync("chats");
        await Complete(session, 10);
    }
});
await Time("create and list queues", async () =>
{
    for (var index = 0; index < count / 2; index++)
    {
        await administration.CreateQueueAsync($"made{index}");
    }
    await foreach (var _ in administration.GetQueuesAsync()) { }
});

static async Task Time(string job, Func<Task> work)
{
    var watch = Stopwatch.StartNew();
    await work();
    Console.WriteLine(FormattableString.Invariant($"{job}\t{watch.Elapsed.TotalSeconds}"));
}

async Task Send(string target, int total, Func<int, ServiceBusMessage> make)
{
    await using var sender = client.CreateSender(target);
    foreach (var batch in Enumerable.Range(0, total).Select(make).Chunk(100))
    {
        await sender.SendMessagesAsync(batch);
    }
}

static async Task Complete(ServiceBusReceiver source, int total)
{
    while (total > 0)
    {
        var messages = await source.ReceiveMessagesAsync(Math.Min(total, 500));
        await Task.WhenAll(messages.Select(message => source.CompleteMessageAsync(message)));
        total -= messages.Count;
    }
}
