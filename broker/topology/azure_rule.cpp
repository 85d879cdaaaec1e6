#include "topology/azure_rule.h"

namespace busbar::topology {

void refuseRest(LooseObject& object, const QString& where, const QString& validKeys)
{
    // Tools that dump the SDK's objects write these too; they mean nothing to a filter.
    object.take("CompatibilityLevel");
    object.take("RequiresPreprocessing");
    object.take("IsReadOnly");
    if (!object.rest().empty()) {
        throw Error(
            ErrorKind::InvalidArgument,
            QString("%1 has the unknown key '%2'. Valid keys: %3.").arg(where, object.rest().front().key, validKeys));
    }
}

QString readSql(LooseObject object, const QString& where)
{
    const QString text = object.takeText("SqlExpression");
    refuseRest(object, where, "SqlExpression");
    return text;
}

CorrelationFilter readCorrelation(LooseObject object, const Warn& warn)
{
    CorrelationFilter filter;
    QStringList validKeys;
    for (const TextField& field : correlationFields) {
        validKeys += field.azureName;
        const Json* value = &object.take(field.azureName);
        if (value->is_null()) {
            value = &object.take(field.key); // `Subject`, the current SDKs' name for `Label`.
        }
        if (const QString text = scalarText(*value); !text.isEmpty()) {
            filter.pattern.*field.member = text;
        } else if (!value->is_null()) {
            warn(QString("%1 is empty, so the filter does not test it.").arg(field.azureName));
        }
    }
    if (const Json& properties = object.take("Properties"); !properties.is_null()) {
        filter.pattern.properties = fromJson<Properties>(properties);
    }
    validKeys += "Properties";
    refuseRest(object, "CorrelationFilter", validKeys.join(", "));
    if (filter == CorrelationFilter()) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("CorrelationFilter must set at least one of %1.").arg(validKeys.join(", ")));
    }
    return filter;
}

namespace {

Filter readFilter(LooseObject& properties, const FilterTypes& types, const Warn& warn)
{
    const LooseObject sql = properties.takeObject("SqlFilter");
    const LooseObject correlation = properties.takeObject("CorrelationFilter");
    const bool hasSql = !sql.rest().empty();
    const bool hasCorrelation = !correlation.rest().empty();

    QString type = properties.takeText("FilterType").trimmed();
    if (type.isEmpty() && hasSql != hasCorrelation) {
        type = hasSql ? types.sql : types.correlation;
        warn(QString("FilterType is missing; assumed '%1'.").arg(type));
    }
    const bool isSql = type.compare(types.sql, Qt::CaseInsensitive) == 0;
    if (!isSql && type.compare(types.correlation, Qt::CaseInsensitive) != 0) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("FilterType is %1. Valid values: %2, %3.")
                        .arg(type.isEmpty() ? "missing" : "'" + type + "'", types.sql, types.correlation));
    }
    if (hasSql && hasCorrelation) {
        warn(QString("%1 is left out, because FilterType is '%2'.")
                 .arg(isSql ? "CorrelationFilter" : "SqlFilter", type));
    }
    if (!isSql) {
        return readCorrelation(correlation, warn);
    }
    const QString text = readSql(sql, "SqlFilter");
    if (text.trimmed().isEmpty()) {
        throw Error(ErrorKind::InvalidArgument,
                    QString("FilterType is '%1', but there is no SqlFilter.SqlExpression.").arg(types.sql));
    }
    return SqlExpression{text};
}

} // namespace

Warn warningOfRule(const QString& name, const Warn& warn)
{
    return [name = name.left(100), warn](const QString& text) { warn(QString("rule '%1': %2").arg(name, text)); };
}

Rule readRule(const QString& name, LooseObject properties, const FilterTypes& types, const Warn& warn)
{
    if (name.isEmpty()) {
        throw Error(ErrorKind::InvalidArgument, "Name is missing.");
    }
    Rule rule{name, readFilter(properties, types, warn)};
    if (const QString action = readSql(properties.takeObject("Action"), "Action"); !action.trimmed().isEmpty()) {
        rule.action = SqlExpression{action};
    }
    refuseRest(properties, "Properties", "FilterType, SqlFilter, CorrelationFilter, Action");
    return rule;
}

} // namespace busbar::topology
