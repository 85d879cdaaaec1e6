using System.Collections.Concurrent;
using System.Threading.Channels;

namespace Interop;

public class ProcessorTests : Scenario
{
    private readonly Channel<ServiceBusReceivedMessage> _handled = Channel.CreateUnbounded<ServiceBusReceivedMessage>();
    private readonly ConcurrentQueue<Exception> _errors = [];

    [Fact]
    public async Task AProcessorCompletesWhatSucceedsAndAbandonsWhatThrows()
    {
        var queue = await NewQueue();
        string[] bodies = [.. Enumerable.Range(100, 200).Select(number => $"{number}")];
        var processor = Client.CreateProcessor(
            queue,
            new ServiceBusProcessorOptions { MaxConcurrentCalls = 8, PrefetchCount = 20 }
        );
        processor.ProcessErrorAsync += Record;
        processor.ProcessMessageAsync += args =>
            args.Message is { SequenceNumber: 7, DeliveryCount: 1 }
                ? throw new FormatException()
                : _handled.Writer.WriteAsync(args.Message).AsTask();
        await processor.StartProcessingAsync();
        await Send(queue, bodies);

        Assert.Equal(bodies, Bodies(await Handled(bodies.Length)).Order());
        await processor.CloseAsync();
        Assert.IsType<FormatException>(Assert.Single(_errors));
        await AssertHolds(queue);
    }

    [Fact]
    public async Task ASessionProcessorKeepsEachSessionsOrderAndState()
    {
        var queue = await NewSessionQueue();
        await Send(queue, [.. Enumerable.Range(0, 40).Select(number => InSession($"s{number % 4}", $"{number / 4}"))]);
        var processor = Client.CreateSessionProcessor(
            queue,
            new ServiceBusSessionProcessorOptions { MaxConcurrentSessions = 2 }
        );
        processor.ProcessErrorAsync += Record;
        processor.ProcessMessageAsync += async args =>
        {
            await args.SetSessionStateAsync(new BinaryData($"{await args.GetSessionStateAsync()}{args.Message.Body}"));
            if (args.Message.Body.ToString() == "9")
            {
                args.ReleaseSession();
            }
            await _handled.Writer.WriteAsync(args.Message);
        };
        await processor.StartProcessingAsync();

        await Handled(40);
        await processor.CloseAsync();
        Assert.Empty(_errors);
        await AssertHolds(queue);
        foreach (var id in new[] { "s0", "s1", "s2", "s3" })
        {
            Assert.Equal("0123456789", $"{await (await Client.AcceptSessionAsync(queue, id)).GetSessionStateAsync()}");
        }
    }

    [Fact]
    public async Task AProcessorHandsOnInATransaction()
    {
        var (input, output) = (await NewQueue(), await NewQueue());
        var client = ConnectAcrossEntities();
        var sender = client.CreateSender(output);
        var processor = client.CreateProcessor(input, new ServiceBusProcessorOptions { PrefetchCount = 1 });
        processor.ProcessErrorAsync += Record;
        processor.ProcessMessageAsync += async args =>
        {
            using (var scope = Transaction())
            {
                await args.CompleteMessageAsync(args.Message);
                await sender.SendMessageAsync(new(args.Message));
                scope.Complete();
            }
            await _handled.Writer.WriteAsync(args.Message);
        };
        await processor.StartProcessingAsync();
        await Send(input, "one", "two");

        await Handled(2);
        await processor.CloseAsync();
        Assert.Empty(_errors);
        await AssertHolds(input);
        await AssertHolds(output, "one", "two");
    }

    private Task Record(ProcessErrorEventArgs args)
    {
        _errors.Enqueue(args.Exception);
        return Task.CompletedTask;
    }

    private async Task<List<ServiceBusReceivedMessage>> Handled(int count)
    {
        List<ServiceBusReceivedMessage> messages = [];
        while (messages.Count < count)
        {
            messages.Add(await _handled.Reader.ReadAsync().AsTask().WaitAsync(Patience));
        }
        return messages;
    }
}
