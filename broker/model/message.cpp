#include "model/message.h"

#include "model/amqp_writer.h"

namespace busbar {

Body Body::fromData(QByteArrayView data)
{
    return fromSections(amqp::Writer().described(amqp::descriptor::Data).binary(data).take());
}

Body Body::fromSections(Bytes sections)
{
    Body body;
    body.m_sections = std::move(sections);
    return body;
}

Body::Kind Body::kind() const
{
    const auto first = amqp::Reader(m_sections.view()).next().descriptor();
    if (first == amqp::descriptor::Value) {
        return Kind::Value;
    }
    return first == amqp::descriptor::Sequence ? Kind::Sequence : Kind::Data;
}

QByteArray Body::content() const
{
    QByteArray content;
    for (amqp::Reader reader(m_sections.view()); !reader.atEnd();) {
        const amqp::Item section = reader.next();
        if (section.descriptor() != amqp::descriptor::Footer && !section.isNull()) {
            content += section.isText() || section.isBinary() ? section.bytes() : section.undescribed().encoded();
        }
    }
    return content;
}

bool Message::operator==(const Message& other) const
{
    return std::ranges::all_of(textFields,
                               [&](const TextField& field) { return this->*field.member == other.*field.member; }) &&
           timeToLive == other.timeToLive && scheduledEnqueueTime == other.scheduledEnqueueTime &&
           properties == other.properties && body == other.body;
}

} // namespace busbar
