#include "model/amqp_states.h"

namespace busbar::amqp::state {
namespace {

template <typename Fields>
QByteArray encodeState(descriptor::Code code, const Fields& writeFields)
{
    Writer writer;
    return writer.described(code).list([&] { writeFields(writer); }).take();
}

} // namespace

QByteArray accepted()
{
    return QByteArrayLiteral("\x00\x53\x24\x45");
}

QByteArray released()
{
    return QByteArrayLiteral("\x00\x53\x26\x45");
}

QByteArray modified()
{
    return encodeState(descriptor::Modified, [](Writer& writer) { writer.null(3); });
}

QByteArray rejected(const std::optional<Error>& error, QByteArrayView condition)
{
    return encodeState(descriptor::Rejected, [&](Writer& writer) { writeError(writer, error, condition); });
}

QByteArray declared(QByteArrayView transactionId)
{
    return encodeState(descriptor::Declared, [&](Writer& writer) { writer.binary(transactionId); });
}

QByteArray within(const std::optional<QByteArrayView>& transactionId, const QByteArray& outcome)
{
    if (!transactionId) {
        return outcome;
    }
    return encodeState(descriptor::TransactionalState,
                       [&](Writer& writer) { writer.binary(*transactionId).encoded(outcome); });
}

Parsed parse(const Item& state)
{
    if (state.descriptor() != descriptor::TransactionalState) {
        return {std::nullopt, state};
    }
    const auto [id, outcome] = state.elements().take<2>();
    return {id.bytes(), outcome};
}

} // namespace busbar::amqp::state
