#pragma once

#include <QAbstractSocket>

namespace busbar::fuzz {

/// A connection whose other end is the fuzzer.
class Socket final : public QAbstractSocket {
public:
    Socket() : QAbstractSocket(UnknownSocketType, nullptr)
    {
        setOpenMode(ReadWrite | Unbuffered);
        setSocketState(ConnectedState);
    }

    ~Socket() override { setSocketState(UnconnectedState); }
    Q_DISABLE_COPY_MOVE(Socket)

    void arrive(QByteArrayView bytes)
    {
        m_input.append(bytes);
        emit readyRead();
    }

    const QByteArray& output() const { return m_output; }
    qint64 bytesAvailable() const override { return m_input.size() + QAbstractSocket::bytesAvailable(); }

protected:
    qint64 readData(char* data, qint64 most) override
    {
        std::copy_n(m_input.constData(), std::min<qint64>(most, m_input.size()), data);
        return skipData(most);
    }

    qint64 skipData(qint64 most) override
    {
        const qint64 size = std::min<qint64>(most, m_input.size());
        m_input.remove(0, size);
        return size;
    }

    qint64 writeData(const char* data, qint64 size) override
    {
        m_output.append(data, size);
        return size;
    }

private:
    QByteArray m_input;
    QByteArray m_output;
};

} // namespace busbar::fuzz
