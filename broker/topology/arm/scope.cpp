#include "topology/arm/scope.h"

#include "topology/loose_object.h"

namespace busbar::topology::arm {
namespace {

QString inQuotes(const QString& text)
{
    return u'\'' + text.left(100) + u'\'';
}

Datum assumedFor(const QString& parameter, const Datum& value, const QString& shown)
{
    return value.assuming({shown + " for the parameter " + inQuotes(parameter)});
}

Datum standInForParameter(const QString& name, const QString& type)
{
    if (type == "int") {
        return assumedFor(name, qint64(1), "1");
    }
    if (type == "bool") {
        return assumedFor(name, true, "true");
    }
    if (type == "array") {
        return assumedFor(name, Datum::List(), "an empty list");
    }
    if (type.endsWith("object")) {
        fail(QString("The parameter '%1' has no value, and an object cannot be guessed. Give it in a parameter file.")
                 .arg(name));
    }
    return assumedFor(name, name, inQuotes(name));
}

} // namespace

Datum deferringFailure(Budget& budget, const std::function<Datum()>& work)
{
    try {
        return work();
    } catch (const Error& error) {
        if (error.kind() == ErrorKind::QuotaExceeded) {
            throw;
        }
        const QString why = error.message();
        budget.spend(50 + why.size() / 8); // An exception is slow.
        return Datum::unavailable(why);
    }
}

Scope::Scope(const Json& document, Datum arguments, Budget& budget)
    : m_document(document), m_arguments(std::move(arguments)), m_budget(budget)
{
    for (const auto& [name, json] : field(document, "parameters").items()) {
        define(m_parameters, QString::fromStdString(name), json);
    }
    for (const auto& [name, json] : field(document, "variables").items()) {
        if (qstricmp(name.c_str(), "copy") != 0 || !json.is_array()) {
            define(m_variables, QString::fromStdString(name), json);
            continue;
        }
        for (const Json& loop : json) {
            define(m_variables, scalarText(field(loop, "name")), loop, true);
        }
    }
    for (const Json& group : field(document, "functions")) {
        const QString prefix = scalarText(field(group, "namespace")) + u'.';
        m_budget.spendText(prefix.size());
        for (const auto& [name, json] : field(group, "members").items()) {
            define(m_functions, prefix + QString::fromStdString(name), json);
        }
    }
}

void Scope::define(Definitions& definitions, const QString& name, const Json& json, bool isLoop)
{
    m_budget.spendText(name.size());
    definitions.insert({name.toCaseFolded(), {name, &json, isLoop}});
}

const Json& Scope::field(const Json& object, const char* name)
{
    static const Json absent;
    if (object.is_object()) {
        m_budget.spend(std::ssize(object) / 16);
        for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
            if (qstricmp(key.c_str(), name) == 0) {
                return value;
            }
        }
    }
    return absent;
}

Datum Scope::lookUp(Definitions& definitions, const char* noun, const Datum& name,
                    const std::function<Datum(const Definition&)>& work)
{
    m_budget.spendText(name.text().size());
    const auto found = definitions.find(name.text().toCaseFolded());
    if (found == definitions.end()) {
        name.refuse(QString("The template has no %1 '%2'.").arg(noun, name.text().left(100)));
    }
    Definition& definition = found->second;
    if (!definition.value) {
        definition.value = Datum::unavailable(QString("The %1 '%2' depends on itself.").arg(noun, definition.name));
        definition.value = deferringFailure(m_budget, [&] { return work(definition); });
    }
    return definition.value->assuming(name.assumptions());
}

Datum Scope::parameter(const Datum& name)
{
    return lookUp(m_parameters, "parameter", name,
                  [this](const Definition& definition) { return valueOfParameter(definition); });
}

const Json& Scope::declared(const Json& parameter, const char* key)
{
    const Budget::Level level(m_budget);
    const Json& own = field(parameter, key);
    const Json& link = field(parameter, "$ref");
    if (!own.is_null() || !link.is_string()) {
        return own;
    }
    const QByteArray typeName = Datum::literal(link, m_budget).text().section(u'/', -1).toUtf8();
    return declared(field(field(m_document, "definitions"), typeName.constData()), key);
}

Datum Scope::valueOfParameter(const Definition& definition)
{
    const Json& declaration = *definition.json;
    const Datum declaredType = Datum::literal(declared(declaration, "type"), m_budget);
    const QString type = declaredType.is(Datum::Type::Text) ? declaredType.text().toLower() : "string";
    const Datum argument = m_arguments.find(definition.name).value_or(Datum());
    if (argument.find("reference")) {
        fail(QString("The parameter '%1' comes from a key vault, which Busbar cannot read.").arg(definition.name));
    }
    Datum given = argument.find("value").value_or(Datum().assuming(argument.assumptions()));
    if (given.is(Datum::Type::Text) && !type.endsWith("string")) {
        m_budget.spend(given.text().size() / 2);
        try {
            const QString text = type == "bool" ? given.text().toLower() : given.text();
            return Datum::literal(parseJson(text.toUtf8()), m_budget).assuming(given.assumptions());
        } catch (const Error& error) {
            throw error.within(QString("the %1 parameter '%2'").arg(type, definition.name));
        }
    }
    if (!given.is(Datum::Type::Null)) {
        return given;
    }
    const Json& fallback = field(declaration, "defaultValue");
    if (!fallback.is_null() || declaration.contains("defaultValue") || declared(declaration, "nullable") == true) {
        return evaluate(fallback).assuming(given.assumptions());
    }
    if (const Json& allowed = declared(declaration, "allowedValues");
        allowed.is_array() && !allowed.empty() && type != "array") {
        const Datum first = Datum::literal(allowed.front(), m_budget);
        return assumedFor(definition.name, first,
                          first.is(Datum::Type::Text) ? inQuotes(first.text()) : "its first choice");
    }
    return standInForParameter(definition.name, type);
}

Datum Scope::variable(const Datum& name)
{
    return lookUp(m_variables, "variable", name, [this](const Definition& definition) {
        return definition.isLoop ? evaluateLoop(*definition.json, nullptr) : evaluate(*definition.json);
    });
}

Datum Scope::evaluate(const Json& json, const Binding* bound)
{
    if (json.is_string()) {
        return compute(parseExpression(fromJson<QString>(json), m_budget), bound).available();
    }
    if (!json.is_structured()) {
        return Datum::literal(json, m_budget);
    }
    const Budget::Level level(m_budget);
    if (json.is_object()) {
        return evaluateObject(json, bound);
    }
    Datum::List items;
    for (const Json& item : json) {
        items.push_back(evaluateLazily(item, bound));
    }
    return items;
}

Datum Scope::evaluateLazily(const Json& json, const Binding* bound)
{
    return deferringFailure(m_budget, [&] { return evaluate(json, bound); });
}

Datum Scope::evaluateObject(const Json& object, const Binding* bound)
{
    Datum::Members members;
    Assumptions assumed;
    const auto add = [&](const Datum& name, Datum value) {
        addAssumptions(assumed, name.assumptions());
        m_budget.spendText(name.text().size());
        members.emplace_back(name.text(), std::move(value));
    };
    for (const auto& [key, value] : object.get_ref<const Json::object_t&>()) {
        if (qstricmp(key.c_str(), "copy") != 0 || !value.is_array()) {
            add(evaluate(key, bound), evaluateLazily(value, bound));
            continue;
        }
        for (const Json& loop : value) {
            const Datum name = evaluate(field(loop, "name"), bound);
            add(name, deferringFailure(m_budget, [this, &loop, bound] { return evaluateLoop(loop, bound); }));
        }
    }
    return Datum(std::move(members)).assuming(assumed);
}

Datum Scope::evaluateLoop(const Json& loop, const Binding* bound, Binding::Kind kind)
{
    Datum::List items;
    const Assumptions assumed = repeat(
        loop, kind, bound, [&](const Binding* inner) { items.push_back(evaluateLazily(field(loop, "input"), inner)); });
    return Datum(std::move(items)).assuming(assumed);
}

Assumptions Scope::repeat(const Json& loop, Binding::Kind kind, const Binding* bound,
                          const std::function<void(const Binding*)>& visit)
{
    const Budget::Level level(m_budget);
    const Datum count = evaluate(field(loop, "count"), bound);
    if (count.integer() < 0 || count.integer() > maxCopies) {
        count.refuse(QString("A copy loop runs 0 to %1 times, not %2.").arg(maxCopies).arg(count.integer()));
    }
    const Datum name = evaluate(field(loop, "name"), bound);
    for (qint64 index = 0; index < count.integer(); ++index) {
        m_budget.spend(1);
        const Binding inner{kind, name.is(Datum::Type::Null) ? QString() : name.text(), index, bound};
        visit(&inner);
    }
    return count.assumptions();
}

Assumptions Scope::forEachCopy(const Json& resource, const Binding* bound, const Visit& visit)
{
    Assumptions assumed;
    const auto visitOne = [&](const Binding* inner) {
        const Json& written = field(resource, "condition");
        const Datum condition = written.is_null() ? Datum(true) : evaluate(written, inner);
        addAssumptions(assumed, condition.assumptions());
        visit(inner, condition.flag());
    };
    if (const Json& loop = field(resource, "copy"); loop.is_null()) {
        visitOne(bound);
    } else {
        const Assumptions ofCount = repeat(loop, Binding::Kind::ResourceLoop, bound, visitOne);
        addAssumptions(assumed, ofCount);
    }
    return assumed;
}

} // namespace busbar::topology::arm
