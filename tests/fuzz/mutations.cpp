#include "fuzz/mutations.h"

#include "fuzz/conversations.h"
#include "fuzz/samples.h"
#include "model/json.h"

namespace busbar::fuzz {
namespace {

template <typename List>
auto& anyOf(List& items, QRandomGenerator& random)
{
    if (items.empty()) {
        throw Error(ErrorKind::InvalidArgument, "There is nothing to choose from.");
    }
    return items[random.bounded(static_cast<quint32>(items.size()))];
}

QByteArray mutateBytes(QByteArray bytes)
{
    const auto size = static_cast<std::size_t>(bytes.size());
    bytes.append(64, 0);
    return bytes.first(static_cast<qsizetype>(LLVMFuzzerMutate(bytes.data(), size, size + 64)));
}

QByteArray anyAmqpValue(QRandomGenerator& random)
{
    static const Properties typed = richMessage().properties;
    static const std::vector<Value> extremes{quint32(0),
                                             quint32(1),
                                             quint32(0xffffffff),
                                             qint32(-1),
                                             false,
                                             Time::max(),
                                             Time::min(),
                                             std::numeric_limits<qint64>::max(),
                                             std::numeric_limits<qint64>::min(),
                                             AmqpValue{"E"}};
    return amqp::Writer().value(random.bounded(2) == 0 ? anyOf(typed, random).value : anyOf(extremes, random)).take();
}

QByteArrayList encodingsIn(amqp::Reader reader)
{
    QByteArrayList encodings;
    while (!reader.atEnd()) {
        encodings << reader.next().encoded().toByteArray();
    }
    return encodings;
}

QByteArray mutateItem(const QByteArray& encoded, QRandomGenerator& random)
{
    const amqp::Item item = amqp::Reader(encoded).next();
    const bool descends = random.bounded(8) > 0;
    amqp::Writer writer;
    if (item.isDescribed() && descends) {
        const QByteArray value = item.undescribed().encoded().toByteArray();
        return encoded.chopped(value.size()) + mutateItem(value, random);
    }
    if ((item.isMap() || encoded.startsWith('\xd0')) && descends) {
        QByteArrayList elements = encodingsIn(item.elements());
        if (elements.isEmpty() || random.bounded(8) == 0) {
            elements << anyAmqpValue(random);
        }
        QByteArray& chosen = anyOf(elements, random);
        chosen = mutateItem(chosen, random);
        const auto write = [&] { std::ranges::for_each(elements, [&](const auto& each) { writer.encoded(each); }); };
        return (item.isMap() ? writer.map(write) : writer.list(write)).take();
    }
    if (item.isText() && descends) {
        return writer.utf8(mutateBytes(item.bytes().toByteArray())).take();
    }
    if (item.isBinary() && descends) { // It may be a whole message.
        return writer.binary(mutateAmqp(item.bytes().toByteArray(), random)).take();
    }
    return anyAmqpValue(random);
}

void collectNodes(Json& json, std::vector<Json*>& nodes)
{
    nodes.push_back(&json);
    if (json.is_structured()) {
        for (Json& child : json) {
            collectNodes(child, nodes);
        }
    }
}

} // namespace

QByteArray mutateAmqp(const QByteArray& values, QRandomGenerator& random)
{
    QByteArrayList items = encodingsIn(amqp::Reader(values));
    QByteArray& chosen = anyOf(items, random);
    chosen = mutateItem(chosen, random);
    return items.join();
}

QByteArray mutateConversation(const QByteArray& steps, QRandomGenerator& random)
{
    static const QByteArrayList known = stepsOf(conversations().join(stepSeparator.toByteArray()));
    QByteArrayList list = stepsOf(steps);
    const qsizetype place = random.bounded(list.size());
    switch (random.bounded(8)) {
    case 0:
        list.insert(place + 1, anyOf(known, random));
        break;
    case 1:
        list.move(place, random.bounded(list.size()));
        break;
    default:
        list[place] = mutateAmqp(list[place], random);
    }
    return list.join(stepSeparator.toByteArray());
}

QByteArray mutateJson(const QByteArray& document, QRandomGenerator& random)
{
    static const Json oddities =
        parseJson(R"([null, true, 0, -1, 1.5, 9223372036854775807, "", " ", [], {}, [[]], [{}]])");
    Json json = parseJson(document);
    std::vector<Json*> nodes;
    collectNodes(json, nodes);
    Json& node = *anyOf(nodes, random);
    const Json other = random.bounded(2) == 0 ? *anyOf(nodes, random) : anyOf(oddities, random);
    if (random.bounded(4) == 0 || !(node.is_string() || node.is_structured())) {
        node = other;
    } else if (node.is_string()) {
        node = mutateBytes(QByteArray::fromStdString(node.get<std::string>())).toStdString();
    } else if (node.is_array()) {
        node.push_back(other);
    } else {
        node[mutateBytes({}).toStdString()] = other; // Often a word of the subject's.
    }
    return printJson(json);
}

} // namespace busbar::fuzz
