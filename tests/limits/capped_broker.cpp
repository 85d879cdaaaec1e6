#include "capped_broker.h"

#include "support/build.h"

#include <QRegularExpression>

#ifdef Q_OS_LINUX
#include <sys/resource.h>
#endif

namespace busbar::test {
namespace {

void limitOpenFiles([[maybe_unused]] QProcess& process, [[maybe_unused]] int count)
{
#ifdef Q_OS_LINUX
    process.setChildProcessModifier([count, earlier = process.childProcessModifier()] {
        earlier();
        const rlimit limit{static_cast<rlim_t>(count), static_cast<rlim_t>(count)};
        setrlimit(RLIMIT_NOFILE, &limit);
    });
#endif
}

} // namespace

CappedBroker::CappedBroker(const Terms& terms)
{
    cap(m_program, terms.caps);
    if (terms.openFiles > 0) {
        limitOpenFiles(m_program.process(), terms.openFiles);
    }
    const QStringList place = terms.folder.isEmpty() ? QStringList{"--memory"} : QStringList{"--data", terms.folder};
    m_port = *ConnectionString::parse(m_program.serve(place + QStringList{"--key", key()})).port;
    m_bystander.emplace(m_port);
    m_bystander->defaultHeaders["Authorization"] = sasToken(key());
    create("{'kind':'queue','path':'bystander'}");
    create("{'kind':'queue','path':'orders'}");
    serveBystander();
    takeGrowth();
}

void CappedBroker::create(QByteArray entity)
{
    const HttpResponse response =
        m_bystander->request("POST", "/_busbar/apply", "{\"entities\":[" + entity.replace('\'', '"') + "]}");
    if (response.status != 200) {
        throw Error(ErrorKind::Internal, response.body);
    }
}

void CappedBroker::serveBystander(int rounds)
{
    for (int round = 0; round < rounds; ++round) {
        if (m_bystander->request("POST", "/bystander/messages", "hello").status != 201 ||
            m_bystander->request("DELETE", "/bystander/messages/head").body != "hello") {
            throw Error(ErrorKind::Internal, "The bystander was not served.");
        }
    }
}

qint64 CappedBroker::flood(Wire& wire, const QByteArray& bytes, qint64 most)
{
    constexpr int roundsOfStandstill = 30;
    QSslSocket& socket = wire.socket();
    const auto unsent = [&] { return socket.bytesToWrite() + socket.encryptedBytesToWrite(); };
    socket.setReadBufferSize(1);
    qint64 written = 0;
    for (int still = 0; still < roundsOfStandstill && written < most && socket.isWritable();) {
        if (unsent() == 0) {
            written += socket.write(bytes);
            still = 0;
        }
        const qint64 before = unsent();
        socket.flush();
        if (unsent() >= before) {
            serveBystander();
            ++still;
        }
    }
    return written;
}

double CappedBroker::takeGrowth()
{
    const QDir process(QString("/proc/%1").arg(m_program.process().processId()));
    QFile status(process.filePath("status"));
    QFile peakReset(process.filePath("clear_refs"));
    if (sanitized || !status.open(QIODevice::ReadOnly)) {
        return 0;
    }
    const QString lines = status.readAll();
    const auto kibibytes = [&](const QString& name) {
        return QRegularExpression(name + ":\\s*(\\d+)").match(lines).captured(1).toLongLong();
    };
    if (peakReset.open(QIODevice::WriteOnly)) {
        peakReset.write("5");
    }
    return static_cast<double>(kibibytes("VmHWM") - std::exchange(m_residentKiB, kibibytes("VmRSS"))) / 1024;
}

QByteArray nextError(Wire& wire)
{
    namespace code = amqp::descriptor;
    for (;;) {
        const Frame frame{wire.read(qFromBigEndian<quint32>(wire.read(8).constData()) - 8)};
        if (const quint64 kind = frame.code(); kind == code::Detach || kind == code::Close) {
            const auto [condition, description] = frame.field(kind == code::Detach ? 2 : 0).elements().take<2>();
            return condition.bytes().toByteArray() + ": " + description.bytes().toByteArray();
        }
    }
}

} // namespace busbar::test
