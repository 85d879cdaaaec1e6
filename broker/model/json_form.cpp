#include "model/json_form.h"

namespace busbar::json_form {

qsizetype indexAmong(const QStringList& names, const Json& json)
{
    const QString name = fromJson<QString>(json);
    const qsizetype index = names.indexOf(name);
    if (index < 0) {
        throw Error(ErrorKind::InvalidArgument, QString("'%1' is not one of %2.").arg(name.left(80), names.join(", ")));
    }
    return index;
}

double number(const Json& json)
{
    if (!json.is_number()) {
        throw Error(ErrorKind::InvalidArgument, "Expected a number.");
    }
    return json.get<double>();
}

} // namespace busbar::json_form
