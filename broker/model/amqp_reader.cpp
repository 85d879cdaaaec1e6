#include "model/amqp_reader.h"

#include "model/amqp_descriptors.h"
#include "model/error.h"

#include <QHash>
#include <QtEndian>

#include <cstring>

namespace busbar::amqp {
namespace {

/// Of one list, map or array. An element may take no bytes at all, and far more once it is read.
constexpr quint32 maxElements = 1'000'000;

[[noreturn]] void failMalformed(const QString& cause)
{
    throw Error(ErrorKind::Malformed, "The bytes are not valid AMQP: " + cause + '.');
}

std::optional<quint64> standardDescriptor(QByteArrayView name)
{
    using enum descriptor::Code;
    static const QHash<QByteArrayView, quint64> codes{{"amqp:open:list", Open},
                                                      {"amqp:begin:list", Begin},
                                                      {"amqp:attach:list", Attach},
                                                      {"amqp:flow:list", Flow},
                                                      {"amqp:transfer:list", Transfer},
                                                      {"amqp:disposition:list", Disposition},
                                                      {"amqp:detach:list", Detach},
                                                      {"amqp:end:list", End},
                                                      {"amqp:close:list", Close},
                                                      {"amqp:error:list", Error},
                                                      {"amqp:received:list", Received},
                                                      {"amqp:accepted:list", Accepted},
                                                      {"amqp:rejected:list", Rejected},
                                                      {"amqp:released:list", Released},
                                                      {"amqp:modified:list", Modified},
                                                      {"amqp:source:list", Source},
                                                      {"amqp:target:list", Target},
                                                      {"amqp:coordinator:list", Coordinator},
                                                      {"amqp:declare:list", Declare},
                                                      {"amqp:discharge:list", Discharge},
                                                      {"amqp:transactional-state:list", TransactionalState},
                                                      {"amqp:sasl-init:list", SaslInit},
                                                      {"amqp:header:list", Header},
                                                      {"amqp:delivery-annotations:map", DeliveryAnnotations},
                                                      {"amqp:message-annotations:map", MessageAnnotations},
                                                      {"amqp:properties:list", Properties},
                                                      {"amqp:application-properties:map", ApplicationProperties},
                                                      {"amqp:data:binary", Data},
                                                      {"amqp:amqp-sequence:list", Sequence},
                                                      {"amqp:amqp-value:*", Value},
                                                      {"amqp:footer:map", Footer}};
    const auto found = codes.constFind(name);
    return found == codes.cend() ? std::nullopt : std::optional(*found);
}

} // namespace

const char* Reader::advance(qsizetype size)
{
    if (size > m_end - m_at) {
        failMalformed("a value is longer than what holds it");
    }
    return std::exchange(m_at, m_at + size);
}

quint32 Reader::readLength(bool wide)
{
    return wide ? qFromBigEndian<quint32>(advance(4)) : static_cast<quint8>(*advance(1));
}

void Reader::readConstructor(Item& item)
{
    item.m_code = static_cast<quint8>(*advance(1));
    while (item.m_code == 0) {
        // A section's descriptor comes before that of the value in it; the first is the item's.
        if (!item.m_descriptor) {
            item.m_descriptor = m_at;
        }
        Item descriptor;
        descriptor.m_code = static_cast<quint8>(*advance(1));
        readData(descriptor);
        item.m_code = static_cast<quint8>(*advance(1));
    }
}

void Reader::readData(Item& item)
{
    // The upper half of a type's code gives its width: 4 to 9 are fixed, then short and long lengths alternate.
    static constexpr std::array<quint8, 6> fixedWidths{0, 1, 2, 4, 8, 16};
    const unsigned category = item.m_code >> 4U;
    if (category < 4) {
        failMalformed(QString("0x%1 is not a type").arg(item.m_code, 2, 16, QChar('0')));
    }
    item.m_size = category < 10 ? fixedWidths[category - 4] : readLength(category % 2 == 1);
    item.m_data = advance(item.m_size);
}

Item Reader::next()
{
    Item item;
    if (atEnd()) {
        return item;
    }
    --m_left;
    if (m_arrayCode != 0) {
        item.m_code = m_arrayCode;
    } else {
        item.m_start = m_at;
        readConstructor(item);
    }
    readData(item);
    return item;
}

void Reader::skip(int count)
{
    while (count-- > 0) {
        next();
    }
}

void Item::failAs(const char* expected) const
{
    failMalformed(QString("found type 0x%1 where %2 belongs").arg(m_code, 2, 16, QChar('0')).arg(expected));
}

Item Item::descriptorItem() const
{
    return m_descriptor ? Reader({m_descriptor, m_data}).next() : Item();
}

Item Item::undescribed() const
{
    return m_descriptor ? Reader({m_descriptor, m_data + m_size}).take<2>()[1] : *this;
}

std::optional<quint64> Item::descriptor() const
{
    if (!m_descriptor) {
        return std::nullopt;
    }
    if (m_descriptor[0] == 0x53) {
        return static_cast<quint8>(m_descriptor[1]);
    }
    const Item name = descriptorItem();
    return name.isText() ? standardDescriptor(name.bytes()) : static_cast<quint64>(name.toInteger());
}

bool Item::toBool() const
{
    if (m_code == 0x56) {
        return *m_data != 0;
    }
    if (m_code > 0x42) {
        failAs("a boolean");
    }
    return m_code == 0x41;
}

qint64 Item::toInteger() const
{
    switch (m_code) {
    case 0x43:
    case 0x44:
        return 0;
    case 0x50:
    case 0x52:
    case 0x53:
        return qFromBigEndian<quint8>(m_data);
    case 0x51:
    case 0x54:
    case 0x55:
        return qFromBigEndian<qint8>(m_data);
    case 0x60:
        return qFromBigEndian<quint16>(m_data);
    case 0x61:
        return qFromBigEndian<qint16>(m_data);
    case 0x70:
        return qFromBigEndian<quint32>(m_data);
    case 0x71:
        return qFromBigEndian<qint32>(m_data);
    case 0x80:
        return static_cast<qint64>(
            std::min<quint64>(qFromBigEndian<quint64>(m_data), std::numeric_limits<qint64>::max()));
    case 0x81:
        return qFromBigEndian<qint64>(m_data);
    default:
        failAs("an integer");
    }
}

Time Item::toTime() const
{
    if (m_code != 0x83) {
        failAs("a timestamp");
    }
    // Clamped, so that arithmetic on a peer's times cannot overflow.
    return Time(std::clamp(Duration(qFromBigEndian<qint64>(m_data)), -never, never));
}

QUuid Item::toUuid() const
{
    if (m_code != 0x98) {
        failAs("a uuid");
    }
    return QUuid::fromRfc4122(data());
}

QByteArrayView Item::bytes() const
{
    if (!isText() && !isBinary() && !isNull()) {
        failAs("text or binary");
    }
    return data();
}

Value Item::toValue() const
{
    if (isDescribed()) {
        const Item name = descriptorItem();
        const bool isLong = m_code == 0x81 || m_code == 0x55;
        if (name.isText() && isLong && name.bytes() == descriptor::timeSpan) {
            return Ticks(toInteger());
        }
        if (name.isText() && isLong && name.bytes() == descriptor::dateTimeOffset) {
            return DateTimeOffset{Ticks(toInteger())};
        }
        if (name.isText() && isText() && name.bytes() == descriptor::uri) {
            return Uri{toText()};
        }
        return AmqpValue{encoded().toByteArray()};
    }
    switch (m_code) {
    case 0x40:
        return Null{};
    case 0x41:
    case 0x42:
    case 0x56:
        return toBool();
    case 0x50:
        return static_cast<quint8>(toInteger());
    case 0x51:
        return static_cast<qint8>(toInteger());
    case 0x60:
        return static_cast<quint16>(toInteger());
    case 0x61:
        return static_cast<qint16>(toInteger());
    case 0x43:
    case 0x52:
    case 0x70:
        return static_cast<quint32>(toInteger());
    case 0x54:
    case 0x71:
        return static_cast<qint32>(toInteger());
    case 0x44:
    case 0x53:
        return static_cast<quint64>(toInteger());
    case 0x80:
        return qFromBigEndian<quint64>(m_data);
    case 0x55:
    case 0x81:
        return toInteger();
    case 0x72:
        return qFromBigEndian<float>(m_data);
    case 0x82:
        return qFromBigEndian<double>(m_data);
    case 0x73:
        return static_cast<char32_t>(qFromBigEndian<quint32>(m_data));
    case 0x83:
        return toTime();
    case 0x94: {
        Decimal decimal;
        std::memcpy(decimal.bits.data(), m_data, decimal.bits.size());
        return decimal;
    }
    case 0x98:
        return toUuid();
    case 0xa0:
    case 0xb0:
        return data().toByteArray();
    case 0xa1:
    case 0xb1:
        return toText();
    default:
        return AmqpValue{encoded().toByteArray()};
    }
}

Properties Item::toProperties() const
{
    Properties properties;
    for (Reader entries = elements(); !entries.atEnd();) {
        QString name = entries.next().toText();
        properties.push_back({std::move(name), entries.next().toValue()});
    }
    return properties;
}

Reader Item::elements() const
{
    Reader reader(data());
    if (isNull() || m_code == 0x45) {
        return reader;
    }
    if (m_code < 0xc0) {
        failAs("a list, map or array");
    }
    const quint32 count = reader.readLength((m_code & 0x10U) != 0);
    if (count > m_size) { // Elements without width would let a few bytes stand for billions.
        failMalformed("a list, map or array counts more elements than it has bytes");
    }
    if (count > maxElements) {
        throw Error(ErrorKind::Malformed,
                    QString("An AMQP list, map or array has more than %1 elements.").arg(maxElements));
    }
    reader.m_left = count;
    if (m_code >= 0xe0 && count > 0) {
        Item element;
        reader.readConstructor(element);
        reader.m_arrayCode = element.m_code;
    }
    return reader;
}

std::optional<Item> Item::lookUp(QByteArrayView key) const
{
    for (Reader entries = elements(); !entries.atEnd();) {
        const auto [name, value] = entries.take<2>();
        if (name.isText() && name.data() == key) {
            return value;
        }
    }
    return std::nullopt;
}

Item Item::find(QByteArrayView key) const
{
    return lookUp(key).value_or(Item());
}

bool Item::contains(QByteArrayView key) const
{
    return lookUp(key).has_value();
}

} // namespace busbar::amqp
