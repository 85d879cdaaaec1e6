#pragma once

#include <QByteArray>

#include <string_view>

namespace busbar {

/// A read-only slice that shares its buffer, so that a message body is never copied to be passed around.
class Bytes {
public:
    Bytes() = default;
    Bytes(QByteArray buffer) : m_buffer(std::move(buffer)), m_size(m_buffer.size()) {}

    const char* data() const { return m_buffer.constData() + m_offset; }
    qsizetype size() const { return m_size; }
    bool isEmpty() const { return m_size == 0; }
    QByteArrayView view() const { return {data(), m_size}; }
    QByteArray toByteArray() const { return m_size == m_buffer.size() ? m_buffer : view().toByteArray(); }

    Bytes sliced(qsizetype offset, qsizetype size) const
    {
        Q_ASSERT(offset >= 0 && size >= 0 && offset + size <= m_size);
        Bytes part = *this;
        part.m_offset += offset;
        part.m_size = size;
        return part;
    }

    /// `part` must be empty or lie inside this slice.
    Bytes sliced(QByteArrayView part) const
    {
        return part.isEmpty() ? Bytes() : sliced(part.data() - data(), part.size());
    }

    bool operator==(const Bytes& other) const { return view() == other.view(); }

private:
    QByteArray m_buffer;
    qsizetype m_offset = 0;
    qsizetype m_size = 0;
};

} // namespace busbar
