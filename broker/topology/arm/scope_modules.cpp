#include "topology/arm/scope.h"

namespace busbar::topology::arm {
namespace {

bool saysWord(const Json& json, const char* word)
{
    return json.is_string() && qstricmp(json.get_ref<const std::string&>().c_str(), word) == 0;
}

} // namespace

std::unique_ptr<Scope> Scope::enter(const Json& deployment, const Binding* bound)
{
    const Json& properties = field(deployment, "properties");
    const Json& chosen = field(field(properties, "expressionEvaluationOptions"), "scope");
    if (chosen.is_null() ? field(m_document, "languageVersion").is_null() : !saysWord(chosen, "inner")) {
        return nullptr;
    }
    return std::make_unique<Scope>(field(properties, "template"), evaluate(field(properties, "parameters"), bound),
                                   m_budget);
}

Datum Scope::reference(const Datum& id)
{
    if (!m_modules) {
        findModules();
    }
    const QString& text = id.text();
    m_budget.spendText(text.size());
    const qsizetype slash = text.lastIndexOf(u'/');
    const bool isOtherResource = slash >= 0 && !text.left(slash).endsWith("/deployments", Qt::CaseInsensitive);
    const auto found = m_modules->find(text.sliced(slash + 1).toCaseFolded());
    if (isOtherResource || found == m_modules->end()) {
        fail("Only Azure knows what reference() gives for this resource.");
    }
    Module& module = found->second;
    if (!module.state) {
        module.state = Datum::unavailable("A nested deployment depends on its own outputs.");
        module.state =
            deferringFailure(m_budget, [&] { return Datum(Datum::Members{{"outputs", outputsOf(module)}}); });
    }
    return *module.state;
}

void Scope::findModules()
{
    m_modules.emplace();
    const Json& resources = field(m_document, "resources");
    for (const auto& item : resources.items()) {
        m_budget.spend(1);
        const Json& resource = item.value();
        if (!saysWord(field(resource, "type"), "Microsoft.Resources/deployments")) {
            continue;
        }
        const auto add = [&](const Binding* loop, bool) {
            const Module module{&resource, loop ? std::optional(*loop) : std::nullopt};
            const auto addAs = [&](const QString& name) {
                m_budget.spendText(name.size());
                m_modules->insert({name.toCaseFolded(), module});
            };
            if (resources.is_object()) {
                addAs(QString::fromStdString(item.key()) + (loop ? QString("[%1]").arg(loop->value.integer()) : ""));
            }
            if (const Datum name = evaluateLazily(field(resource, "name"), loop); name.is(Datum::Type::Text)) {
                addAs(name.text());
            }
        };
        // One whose copies cannot be counted is simply not found.
        deferringFailure(m_budget, [&] { return Datum().assuming(forEachCopy(resource, nullptr, add)); });
    }
}

Datum Scope::outputsOf(const Module& module)
{
    const Budget::Level level(m_budget);
    const Binding* loop = module.loop ? &*module.loop : nullptr;
    const std::unique_ptr<Scope> inner = enter(*module.deployment, loop);
    Scope& scope = inner ? *inner : *this;
    const Binding* bound = inner ? nullptr : loop;

    Datum::Members outputs;
    for (const auto& item : field(field(field(*module.deployment, "properties"), "template"), "outputs").items()) {
        const Json& output = item.value();
        const Datum value = deferringFailure(m_budget, [&] {
            const Json& copy = field(output, "copy");
            return copy.is_null() ? scope.evaluate(field(output, "value"), bound)
                                  : scope.evaluateLoop(copy, bound, Binding::Kind::ResourceLoop);
        });
        m_budget.spendText(std::ssize(item.key()));
        outputs.emplace_back(QString::fromStdString(item.key()), Datum::Members{{"value", value}});
    }
    return outputs;
}

} // namespace busbar::topology::arm
