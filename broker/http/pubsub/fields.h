#pragma once

#include "http/message.h"
#include "model/json.h"

namespace busbar::http::pubsub {

/// A request's values, read as .NET's model binder would: names in any letter case, numbers and flags also as text,
/// unknown names ignored, and null as absent. Each reader takes a name and its aliases, and throws Error.
class Fields {
public:
    using Names = std::initializer_list<const char*>;

    /// A value that is there already wins over a later one.
    Fields& addBody(QByteArrayView json);
    Fields& addQuery(const Request& request);

    const Json* find(Names names) const;
    std::optional<QString> text(Names names) const; ///< Absent if it is empty.
    std::optional<qint64> number(Names names, qint64 least, qint64 most) const;
    bool flag(Names names) const;

    QString requiredText(const char* name) const;

private:
    struct Field {
        int source;
        Json value;
    };

    std::map<QString, Field> m_fields; ///< By lower-case name.
    int m_sources = 0;
};

[[noreturn]] void refuse(const QString& cause);
[[noreturn]] void refuseMissing(const char* name);

} // namespace busbar::http::pubsub
