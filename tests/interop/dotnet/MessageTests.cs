using System.Security.Cryptography;
using Azure.Core.Amqp;
using static Azure.Messaging.ServiceBus.ServiceBusFailureReason;

namespace Interop;

public class MessageTests : Scenario
{
    /// <summary>A message with every field, and a property of every type that the SDK sends.</summary>
    private static ServiceBusMessage Typed() =>
        new(new byte[] { 0, 1, 254, 255 })
        {
            MessageId = "id",
            CorrelationId = "correlation",
            Subject = "subject",
            ContentType = "application/octet-stream",
            To = "to",
            ReplyTo = "reply",
            SessionId = "session",
            ReplyToSessionId = "reply-session",
            TimeToLive = TimeSpan.FromHours(2),
            ApplicationProperties =
            {
                ["string"] = "Zoë \"東京\"",
                ["bool"] = true,
                ["byte"] = (byte)200,
                ["sbyte"] = (sbyte)-100,
                ["int16"] = (short)-30_000,
                ["uint16"] = (ushort)60_000,
                ["int32"] = -2_000_000_000,
                ["uint32"] = 4_000_000_000u,
                ["int64"] = -5_000_000_000L,
                ["uint64"] = 5_000_000_000UL,
                ["float"] = 1.5f,
                ["double"] = 0.1,
                ["decimal"] = -12.50m,
                ["char"] = 'é',
                ["guid"] = Guid.Parse("00112233-4455-6677-8899-aabbccddeeff"),
                ["datetime"] = new DateTime(2024, 2, 29, 12, 30, 15, DateTimeKind.Utc),
                ["datetimeoffset"] = new DateTimeOffset(2024, 2, 29, 12, 30, 15, TimeSpan.Zero),
                ["timespan"] = TimeSpan.FromSeconds(90),
                ["uri"] = new Uri("https://example.com/a?b=c"),
                ["binary"] = new byte[] { 1, 2, 3 },
                ["null"] = null,
            },
        };

    /// <summary>The first leg of run.py's "crossing"; js/crossing.js takes it from here.</summary>
    [Fact(Explicit = true)]
    public async Task SendTheTypedMessageToJs()
    {
        await Admin.CreateQueueAsync("from-dotnet");
        await Send("from-dotnet", Typed(), Typed());
        Assert.Equal(2, (await Peek("from-dotnet")).Count);
    }

    [Fact]
    public async Task FieldsAndTypesSurviveAnActionAndAResubmit()
    {
        var topic = await NewTopic();
        var filter = new SqlRuleFilter(
            "[decimal] < -12 AND int16 = -30000 AND [float] = 1.5 AND [datetime] = @when AND [timespan] = @span"
        )
        {
            Parameters =
            {
                ["@when"] = Typed().ApplicationProperties["datetime"],
                ["@span"] = TimeSpan.FromSeconds(90),
            },
        };
        await Admin.CreateSubscriptionAsync(
            new(topic, "s"),
            new CreateRuleOptions("mark", filter) { Action = new SqlRuleAction("SET marked = 1") }
        );
        var sent = Typed();
        await Send(topic, sent);
        var receiver = Client.CreateReceiver(topic, "s");
        await receiver.DeadLetterMessageAsync(await Next(receiver), "Once more");
        await Broker.Post($"resubmit/{receiver.EntityPath}", new { all = true });

        var got = await Next(receiver);
        Assert.Equal(sent.Body.ToArray(), got.Body.ToArray());
        Assert.Equal(
            (
                sent.MessageId,
                sent.CorrelationId,
                sent.Subject,
                sent.ContentType,
                sent.To,
                sent.ReplyTo,
                sent.SessionId,
                sent.ReplyToSessionId
            ),
            (
                got.MessageId,
                got.CorrelationId,
                got.Subject,
                got.ContentType,
                got.To,
                got.ReplyTo,
                got.SessionId,
                got.ReplyToSessionId
            )
        );
        Assert.Equal((sent.TimeToLive, got.EnqueuedTime + sent.TimeToLive), (got.TimeToLive, got.ExpiresAt));
        Assert.All(sent.ApplicationProperties, property =>
        {
            Assert.Equal(property.Value, got.ApplicationProperties[property.Key]);
            Assert.Equal(property.Value?.GetType(), got.ApplicationProperties[property.Key]?.GetType());
        });
    }

    [Fact]
    public async Task AmqpBodiesAnnotationsAndFootersPassThrough()
    {
        var queue = await NewQueue();
        var value = new AmqpAnnotatedMessage(AmqpMessageBody.FromValue(42L));
        value.MessageAnnotations["x-custom"] = "note";
        value.Footer["checksum"] = 7;
        value.Header.Priority = 9;
        value.Properties.ContentEncoding = "gzip";
        await Send(
            queue,
            new ServiceBusMessage(value),
            new(
                new AmqpAnnotatedMessage(
                    AmqpMessageBody.FromSequence([
                        [1, "a"],
                        [2.5],
                    ])
                )
            )
        );

        var first = (await Take(queue)).GetRawAmqpMessage();
        Assert.True(first.Body.TryGetValue(out var body));
        Assert.Equal(
            [42L, "note", 7, (byte)9, "gzip"],
            [
                body,
                first.MessageAnnotations["x-custom"],
                first.Footer["checksum"],
                first.Header.Priority,
                first.Properties.ContentEncoding,
            ]
        );
        Assert.True((await Take(queue)).GetRawAmqpMessage().Body.TryGetSequence(out var sequence));
        Assert.Equal(
            [
                [1, "a"],
                [2.5],
            ],
            sequence!
        );
    }

    [Fact]
    public async Task AReceivedMessageCanBeSentAgain()
    {
        var (_, _, message) = await Locked();
        var other = await NewQueue();
        await Send(other, new ServiceBusMessage("first"), new(message));
        var copy = (await Peek(other))[1];
        Assert.Equal(
            (message.MessageId, 2L, TimeSpan.MaxValue),
            (copy.MessageId, copy.SequenceNumber, copy.TimeToLive)
        );
    }

    [Theory]
    [InlineData(0)]
    [InlineData(256 * 1024 - 77)] // With the SDK's own fields, this fills the limit.
    public async Task TheSmallestAndLargestBodiesArrive(int size)
    {
        var queue = await NewQueue();
        await Client.CreateSender(queue).SendMessageAsync(new(new byte[size]));
        Assert.Equal(size, (await Take(queue)).Body.ToMemory().Length);
    }

    [Fact]
    public async Task AFullBatchArrivesInOrder()
    {
        var queue = await NewQueue();
        var sender = Client.CreateSender(queue);
        using var batch = await sender.CreateMessageBatchAsync();
        Assert.Equal(256 * 1024, batch.MaxSizeInBytes);
        while (batch.TryAddMessage(new ServiceBusMessage($"{batch.Count}"))) { }
        await sender.SendMessagesAsync(batch);
        var receiver = Client.CreateReceiver(
            queue,
            new ServiceBusReceiverOptions { ReceiveMode = Deleting.ReceiveMode, PrefetchCount = 500 }
        );
        var received = await Next(receiver, batch.Count);
        Assert.Equal(Enumerable.Range(0, batch.Count).Select(number => $"{number}"), Bodies(received));
        await AssertHolds(queue);
    }

    [Fact]
    public async Task ALargeMessageNeedsARaisedLimitAndSpansFrames()
    {
        var large = new ServiceBusMessage(RandomNumberGenerator.GetBytes(5 << 20));
        var standard = Client.CreateSender(await NewQueue());
        await AssertFails(MessageSizeExceeded, () => standard.SendMessageAsync(large));
        await AssertFails(MessageSizeExceeded, () =>
            standard.ScheduleMessageAsync(new(large.Body), DateTimeOffset.UtcNow.AddHours(1))
        );

        var premium = await NewQueue(queue => queue.MaxMessageSizeInKilobytes = 10_240);
        await Client.CreateSender(premium).SendMessageAsync(large);
        Assert.Equal(large.Body.ToArray(), Assert.Single(await Peek(premium)).Body.ToArray());
        Assert.Equal(large.Body.ToArray(), (await Take(premium)).Body.ToArray());
    }
}
