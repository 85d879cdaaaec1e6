#include "http/pubsub/fields.h"

namespace busbar::http::pubsub {

Fields& Fields::addBody(QByteArrayView json)
{
    Json body = parseJson(json);
    if (!body.is_object()) {
        refuse("The body must be a JSON object.");
    }
    ++m_sources;
    for (const auto& member : body.items()) {
        const QString name = QString::fromStdString(member.key());
        if (!member.value().is_null() &&
            !m_fields.emplace(name.toLower(), Field{m_sources, std::move(member.value())}).second) {
            refuse(QString("The body has '%1' twice.").arg(name.left(80)));
        }
    }
    return *this;
}

Fields& Fields::addQuery(const Request& request)
{
    ++m_sources;
    for (auto [name, value] : request.query.queryItems(QUrl::FullyEncoded)) {
        const QString text = QUrl::fromPercentEncoding(value.replace('+', ' ').toUtf8());
        m_fields.emplace(name.toLower(), Field{m_sources, toJson(text)});
    }
    return *this;
}

const Json* Fields::find(Names names) const
{
    const Field* best = nullptr;
    for (const char* name : names) {
        const auto found = m_fields.find(QString(name).toLower());
        if (found != m_fields.end() && (!best || found->second.source < best->source)) {
            best = &found->second;
        }
    }
    return best ? &best->value : nullptr;
}

std::optional<QString> Fields::text(Names names) const
{
    const Json* value = find(names);
    if (!value) {
        return std::nullopt;
    }
    if (value->is_structured()) {
        refuse(QString("%1 must be a single value, not an %2.").arg(*names.begin(), value->type_name()));
    }
    const QString text = value->is_string() ? fromJson<QString>(*value) : QString::fromUtf8(printJson(*value));
    return text.isEmpty() ? std::nullopt : std::optional(text);
}

std::optional<qint64> Fields::number(Names names, qint64 least, qint64 most) const
{
    const std::optional<QString> digits = text(names);
    if (!digits) {
        return std::nullopt;
    }
    bool isNumber = false;
    const qint64 value = digits->toLongLong(&isNumber);
    if (!isNumber || value < least || value > most) {
        refuse(QString("%1 must be a whole number from %2 to %3, not '%4'.")
                   .arg(*names.begin(), QString::number(least), QString::number(most), digits->left(80)));
    }
    return value;
}

bool Fields::flag(Names names) const
{
    const QString word = text(names).value_or("false").toLower();
    if (word != "true" && word != "false") {
        refuse(QString("%1 must be true or false, not '%2'.").arg(*names.begin(), word.left(80)));
    }
    return word == "true";
}

QString Fields::requiredText(const char* name) const
{
    const std::optional<QString> value = text({name});
    if (!value) {
        refuseMissing(name);
    }
    return *value;
}

void refuse(const QString& cause)
{
    throw Error(ErrorKind::InvalidArgument, cause);
}

void refuseMissing(const char* name)
{
    refuse(QString("%1 is required.").arg(name));
}

} // namespace busbar::http::pubsub
