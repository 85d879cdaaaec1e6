#include "http/admin/rules.h"

#include "atom/rule_description.h"
#include "engine/engine.h"
#include "http/admin/answers.h"

namespace busbar::http::admin {
namespace {

EntityDescription subscriptionOf(const engine::Engine& engine, const Request& request)
{
    return engine.info(addressOf(request)).description;
}

Rule& ruleOf(EntityDescription& subscription, const Request& request)
{
    const QString name = request.captures.value("rule");
    for (Rule& rule : subscription.rules) {
        if (rule.name.compare(name, Qt::CaseInsensitive) == 0) {
            return rule;
        }
    }
    throw Error(ErrorKind::EntityNotFound, QString("The %1 has no rule '%2'.").arg(describe(subscription), name));
}

atom::Entry ruleEntry(const Rule& rule)
{
    return {.title = rule.name,
            .published = rule.createdAt,
            .updated = rule.createdAt,
            .content = atom::ruleDescription(rule)};
}

Response ruleAnswer(int status, const engine::Engine& engine, const Request& request)
{
    EntityDescription subscription = subscriptionOf(engine, request);
    return entryAnswer(status, request, ruleEntry(ruleOf(subscription, request)));
}

} // namespace

Response listRules(engine::Engine& engine, const Request& request)
{
    if (!engine.find(addressOf(request).topic())) {
        return nothingThereAnswer();
    }
    std::vector<Rule> rules = subscriptionOf(engine, request).rules;
    std::ranges::sort(rules, [](const Rule& first, const Rule& second) {
        return first.name.compare(second.name, Qt::CaseInsensitive) < 0;
    });

    const Page page(request);
    std::vector<atom::Entry> entries;
    for (qint64 i = page.skip; i < std::ssize(rules) && std::ssize(entries) <= page.top; ++i) {
        entries.push_back(ruleEntry(rules[i]));
    }
    return feedAnswer(request, "Rules", std::move(entries));
}

Response getRule(engine::Engine& engine, const Request& request)
{
    return engine.find(addressOf(request).topic()) ? ruleAnswer(200, engine, request) : nothingThereAnswer();
}

Response putRule(engine::Engine& engine, const Request& request)
{
    Rule sent = atom::readRule(atom::contentOf(atom::parseXml(request.body)));
    if (!isUpdate(request)) {
        sent.name = request.captures.value("rule");
        engine.addRule(addressOf(request), std::move(sent));
        return ruleAnswer(201, engine, request);
    }

    EntityDescription subscription = subscriptionOf(engine, request);
    Rule& rule = ruleOf(subscription, request);
    rule.filter = std::move(sent.filter);
    rule.action = std::move(sent.action);
    engine.update(std::move(subscription));
    return ruleAnswer(200, engine, request);
}

Response deleteRule(engine::Engine& engine, const Request& request)
{
    engine.removeRule(addressOf(request), request.captures.value("rule"));
    return {};
}

} // namespace busbar::http::admin
