#include "crash/callers.h"

#include "model/blob.h"

#include <QTest>

namespace busbar::test {

namespace code = amqp::descriptor;

quint16 serveFolder(Program& program, const QString& folder)
{
    return ConnectionString::parse(program.serve({"--data", folder, "--key", servedKey})).port.value();
}

QString servedConnectionString(quint16 port)
{
    ConnectionString address = ConnectionString::emulator();
    address.port = port;
    address.key = servedKey;
    return address.toString();
}

QByteArray contentNumbered(int number)
{
    const QByteArray word = QByteArray::number(number) + ' ';
    return word.repeated((number % 32 == 0 ? 40'000 : 20 + number % 25 * 37) / word.size());
}

Message messageNumbered(int number)
{
    return {.body = Body::fromData(contentNumbered(number))};
}

int numberOf(const QByteArray& content)
{
    const int number = content.left(content.indexOf(' ')).toInt();
    if (content != contentNumbered(number)) {
        throw std::logic_error("This is not what was sent: " + content.left(100).toStdString());
    }
    return number;
}

HttpResponse succeeded(HttpResponse response)
{
    if (response.status >= 300) {
        throw Error(ErrorKind::Internal, QString("HTTP %1: %2").arg(response.status).arg(QString(response.body)));
    }
    return response;
}

HttpCaller::HttpCaller(quint16 port, const QString& trustedCertificate) : HttpClient(port, trustedCertificate)
{
    defaultHeaders["Authorization"] = sasToken(servedKey);
}

HttpResponse HttpCaller::call(const QByteArray& method, const QByteArray& target, const QByteArray& body)
{
    return succeeded(request(method, target, body));
}

Json HttpCaller::api(const QByteArray& method, const QByteArray& route, const Json& body)
{
    return parseJson(call(method, "/_busbar/" + route, body.is_null() ? QByteArray() : printJson(body)).body);
}

void HttpCaller::send(const QByteArray& target, const QList<int>& numbers)
{
    Json messages = Json::array();
    for (const int number : numbers) {
        messages.push_back(toJson(messageNumbered(number)));
    }
    api("POST", "send/" + target, {{"messages", messages}});
}

QList<int> HttpCaller::numbersIn(const QByteArray& source)
{
    QList<int> numbers;
    for (qint64 from = 0;;) {
        const auto page = listFromJson<ReceivedMessage>(
            api("GET", "peek/" + source + "?count=250&from=" + QByteArray::number(from)).at("messages"));
        if (page.empty()) {
            return numbers;
        }
        for (const auto& [message, stamp] : page) {
            const std::optional<BlobName> blob = claimedBlob(message);
            numbers << numberOf(blob ? call("GET", "/_busbar/blob?path=" + blob->path().toUtf8()).body
                                     : message.body.content());
            from = stamp.sequenceNumber + 1;
        }
    }
}

void HttpCaller::waitUntilHealthy()
{
    if (!QTest::qWaitFor([this] { return get("/health").status == 200; }, 60'000)) {
        throw Error(ErrorKind::Timeout, "The broker did not recover.");
    }
}

AmqpCaller::AmqpCaller(quint16 port) : Wire(port)
{
    logIn();
}

int AmqpCaller::expectOutcome(code::Code outcome)
{
    const Frame answer = expect(code::Disposition);
    const amqp::Item state = answer.field(4);
    const amqp::Item told = state.descriptor() == code::TransactionalState ? state.elements().take<2>()[1] : state;
    if (told.descriptor() != outcome || !told.elements().next().isNull()) {
        throw Error(ErrorKind::Internal, "Refused: " + answer.body.toPercentEncoding(" "));
    }
    return static_cast<int>(answer.field(2).toInteger() - answer.field(1).toInteger() + 1);
}

AmqpCaller::Received AmqpCaller::receiveOne(quint32 link)
{
    flow(link, m_receivedByLink[link]++, 1);
    const Frame transfer = expect(code::Transfer);
    return {static_cast<quint32>(transfer.field(1).toInteger()),
            numberOf(decode(EncodedMessage::split(transfer.payload())).body.content())};
}

void AmqpCaller::conclude(const Received& received, code::Code outcome)
{
    settle(received.deliveryId, received.deliveryId, described(outcome));
    expectOutcome(outcome);
}

quint32 AmqpCaller::sessionReceiver(const QString& source, const QString& sessionId)
{
    const auto filter = [&](amqp::Writer& writer) { writer.symbol("com.microsoft:session-filter").string(sessionId); };
    return receiver(source, {.filter = filter});
}

void AmqpCaller::setSessionState(const QString& source, const QString& sessionId,
                                 const std::optional<QByteArray>& state)
{
    const NodeReply reply = manage(source, "set-session-state", [&](amqp::Writer& writer) {
        writer.utf8("session-id").string(sessionId).utf8("session-state").value(state ? Value(*state) : Value());
    });
    if (reply.property("statusCode").toInteger() != 200) {
        throw Error(ErrorKind::Internal, reply.property("statusDescription").toText());
    }
}

void AmqpCaller::declare()
{
    if (!m_coordinator) {
        m_coordinator = sender("coordinator");
    }
    command(described(code::Declare));
    m_transaction = expect(code::Disposition).field(4).elements().next().bytes().toByteArray();
    m_awaitingCommit = 1;
}

void AmqpCaller::sendInTransaction(quint32 link, int number)
{
    transfer(link, bytesOf(messageNumbered(number)), 0, inTransaction({}));
    expectOutcome();
}

void AmqpCaller::completeInTransaction(const Received& received)
{
    settle(received.deliveryId, received.deliveryId, inTransaction(described(code::Accepted)));
    expectOutcome();
    ++m_awaitingCommit;
}

void AmqpCaller::commit()
{
    command(described(code::Discharge, [this](amqp::Writer& writer) { writer.binary(m_transaction).boolean(false); }));
    while (m_awaitingCommit > 0) {
        m_awaitingCommit -= expectOutcome();
    }
}

QByteArray AmqpCaller::inTransaction(const QByteArray& outcome) const
{
    return described(code::TransactionalState,
                     [&](amqp::Writer& writer) { writer.binary(m_transaction).encoded(outcome); });
}

void AmqpCaller::command(const QByteArray& encoded)
{
    transfer(*m_coordinator, amqp::Writer().described(code::Value).encoded(encoded).take());
}

} // namespace busbar::test
