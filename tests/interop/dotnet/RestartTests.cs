using System.Collections.Concurrent;
using System.Diagnostics;
using System.Transactions;

namespace Interop;

/// <summary>Each test has a broker of its own, which it ends as kill -9 does.</summary>
public class RestartTests : Scenario
{
    private readonly DirectoryInfo _data = Directory.CreateTempSubdirectory();
    private Process _process = null!;

    public override async ValueTask InitializeAsync() => await Start(port: 0);

    public override async ValueTask DisposeAsync()
    {
        await base.DisposeAsync();
        await Kill();
        _data.Delete(recursive: true);
    }

    [Fact]
    public async Task EverythingAcknowledgedSurvives()
    {
        var policy = new SharedAccessAuthorizationRule("send", [AccessRights.Send]);
        var queue = await NewQueue(options =>
        {
            options.RequiresDuplicateDetection = true;
            options.AuthorizationRules.Add(policy);
        });
        await Send(
            queue,
            new ServiceBusMessage("completed") { MessageId = "seen" },
            new("dead"),
            new("deferred"),
            new("abandoned")
        );
        await Client.CreateSender(queue).ScheduleMessageAsync(new("scheduled"), DateTimeOffset.UtcNow.AddHours(1));
        var receiver = Client.CreateReceiver(queue);
        await receiver.CompleteMessageAsync(await Next(receiver));
        await receiver.DeadLetterMessageAsync(await Next(receiver), "Invalid");
        await receiver.DeferMessageAsync(await Next(receiver));
        await receiver.AbandonMessageAsync(await Next(receiver));
        QueueProperties settings = await Admin.GetQueueAsync(queue);

        await Restart();
        Assert.Equal(settings, (await Admin.GetQueueAsync(queue)).Value);
        await Send(queue, new ServiceBusMessage("duplicate") { MessageId = "seen" });
        await AssertHolds(queue, "deferred", "abandoned", "scheduled");
        Assert.Equal("Invalid", (await Take(DeadLetters(queue))).DeadLetterReason);
        Assert.Equal(2, (await Take(queue)).DeliveryCount);
        Assert.Equal("deferred", (await Client.CreateReceiver(queue).ReceiveDeferredMessageAsync(3)).Body.ToString());
        await Broker.Advance("1 h");
        Assert.Equal("scheduled", (await Take(queue)).Body.ToString());
    }

    [Fact]
    public async Task SessionsRulesAndForwardsSurvive()
    {
        var (topic, queue) = (await NewTopic(), await NewSessionQueue());
        await Subscribe(topic, "s", "sys.SessionId = 'a'", options => options.ForwardTo = queue);
        await Send(topic, InSession("a", "before"));
        await (await Client.AcceptSessionAsync(queue, "a")).SetSessionStateAsync(new BinaryData("state"));

        await Restart();
        await Send(topic, InSession("b", "unmatched"), InSession("a", "after"));
        var session = await Client.AcceptNextSessionAsync(queue);
        Assert.Equal("state", $"{await session.GetSessionStateAsync()}");
        Assert.Equal(["before", "after"], Bodies(await Next(session, 2)));
        await AssertHolds(queue, "before", "after");
    }

    [Fact]
    public async Task AnUncommittedTransactionLeavesNothing()
    {
        var client = ConnectAcrossEntities();
        var (input, receiver, message) = await Locked(client: client);
        var output = await NewQueue();
        var scope = Transaction();
        await receiver.CompleteMessageAsync(message);
        await client.CreateSender(output).SendMessageAsync(new("two"));

        await Restart();
        scope.Complete();
        Assert.ThrowsAny<TransactionException>(scope.Dispose);
        await AssertHolds(input, "one");
        await AssertHolds(output);
    }

    [Fact]
    public async Task ACrashAmidCommitsNeitherLosesNorDoublesAMessage()
    {
        var (input, output) = (await NewQueue(), await NewQueue());
        string[] bodies = [.. Enumerable.Range(100, 200).Select(number => $"{number}")];
        await Send(input, bodies);
        var client = ConnectAcrossEntities();
        var (receiver, sender) = (client.CreateReceiver(input), client.CreateSender(output));
        var locked = new ConcurrentQueue<ServiceBusReceivedMessage>(await Next(receiver, bodies.Length));
        var committed = 0;

        async Task MoveUntilTheCrash()
        {
            while (locked.TryDequeue(out var message))
            {
                using (var scope = Transaction())
                {
                    await receiver.CompleteMessageAsync(message);
                    await sender.SendMessageAsync(new(message));
                    scope.Complete();
                }
                if (Interlocked.Increment(ref committed) == 30)
                {
                    _process.Kill();
                }
            }
        }
        await Assert.ThrowsAnyAsync<Exception>(() =>
            Task.WhenAll(Enumerable.Range(0, 4).Select(_ => MoveUntilTheCrash()))
        );

        await Restart();
        var moved = Bodies(await Peek(output));
        Assert.InRange(committed, 30, moved.Length);
        Assert.Equal(bodies, moved.Concat(Bodies(await Peek(input))).Order());
    }

    [Fact]
    public async Task OpenClientsReconnect()
    {
        var queue = await NewQueue();
        var client = Connect(configure: options =>
            (options.RetryOptions.MaxRetries, options.RetryOptions.Delay) = (3, TimeSpan.FromMilliseconds(50))
        );
        var (sender, receiver) = (client.CreateSender(queue), client.CreateReceiver(queue));
        await sender.SendMessageAsync(new("before"));
        var lost = await Next(receiver);

        await Restart();
        await sender.SendMessageAsync(new("after"));
        await AssertFails(ServiceBusFailureReason.MessageLockLost, () => receiver.CompleteMessageAsync(lost));
        Assert.Equal(["before", "after"], Bodies(await Next(receiver, 2)));
    }

    private async Task Start(int port)
    {
        string[] arguments = ["serve", "--port", $"{port}", "--data", _data.FullName];
        _process = Process.Start(
            new ProcessStartInfo(Broker.Variable("BUSBAR_PROGRAM"), arguments) { RedirectStandardOutput = true }
        )!;
        var ready = await _process.StandardOutput.ReadLineAsync();
        Assert.StartsWith("Ready: ", ready);
        Use(new Broker(ready!["Ready: ".Length..]));
    }

    private async Task Kill()
    {
        _process.Kill();
        await _process.WaitForExitAsync();
        _process.Dispose();
    }

    private async Task Restart()
    {
        await Kill();
        await Start(Broker.Port);
    }
}
