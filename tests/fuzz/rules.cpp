#include "fuzz/samples.h"
#include "fuzz/subject.h"
#include "rules/analysis.h"
#include "rules/catch_all.h"
#include "rules/explain.h"
#include "rules/like.h"
#include "rules/lint.h"
#include "rules/printer.h"
#include "rules/system_properties.h"

namespace busbar::fuzz {
namespace {

using namespace rules;

bool isSameTree(const Node& first, const Node& second)
{
    return first.kind == second.kind && first.negated == second.negated && first.value == second.value &&
           first.property.key() == second.property.key() &&
           std::ranges::equal(first.operands, second.operands, isSameTree);
}

void checkSyntax(const QString& text, Language language)
{
    const Parsed parsed = parse(text, language);
    if (parsed.error) {
        const Range range = parsed.error->range;
        require(0 <= range.begin && range.begin <= range.end && range.end <= text.size(), "An error lies in the text.");
    } else if (const QString printed = print(*parsed.tree); printed.size() <= maxTextLength) {
        const Parsed again = parse(printed, language);
        require(again.tree && isSameTree(*again.tree, *parsed.tree), "Printing keeps the tree.");
    }
}

const std::vector<TrafficRecord>& sampleTraffic()
{
    static const std::vector<TrafficRecord> traffic{
        {richMessage()},
        {Message()},
        {Message{.properties = {{"int64", QString("2")}, {"a", qint64(1)}, {"b", QString("x")}}}}};
    return traffic;
}

void checkFindings(const TopicRules& topic, const std::vector<Rule>& first)
{
    static const Vocabulary vocabulary(sampleTraffic());
    for (const Finding& finding : lint(topic, 0, vocabulary)) {
        for (const Fix& fix : finding.fixes) {
            fixed(first, finding, fix);
        }
    }
    for (const Finding& finding : analyse(topic)) {
        if (finding.check != "never-matches" || finding.subscription != "first") {
            continue;
        }
        // The proof is for properties of the types that they are compared with, and absent ones.
        const auto rule = std::ranges::find(first, finding.rule, &Rule::name);
        require(explain(CompiledRule(*rule), {}, {}).verdict != Verdict::True, "A rule that never matches does not.");
    }
    generateCatchAll(topic, "second");
}

void checkRouting(const Router& router, const Message& message)
{
    const TopicRules& topic = *router.rules();
    const Routing routing = router.route(message, {});
    require(routing.matches == topic.route(message, {}).matches, "The index routes as plain evaluation does.");
    require(routing.copies.size() == explain(topic, message, {}).routing.copies.size(), "So does the explanation.");
    for (const RulePlace place : topic.activeRules()) {
        const bool matches = explain(topic, place, message, {}).verdict == Verdict::True;
        require(matches == (std::ranges::count(routing.matches, place) == 1), "A rule's explanation agrees with it.");
    }
    for (const Copy& copy : routing.copies) {
        decode(EncodedMessage::split(wholeBytes(copy.changed.value_or(message))));
    }
}

/// Between backticks: a filter, its action, another filter of that subscription, and one of a second subscription.
void checkRules(const QByteArray& input)
{
    const QStringList texts = QString::fromUtf8(input).split('`');
    checkSyntax(texts[0], Language::Filter);
    checkSyntax(texts.value(1), Language::Action);

    const auto sql = [&](qsizetype index) {
        SqlExpression expression{texts.value(index, "1=0")};
        for (const Property& property : sampleTraffic()[0].message.properties) {
            if (expression.text.contains('@' + property.name + ' ')) {
                expression.parameters.push_back({'@' + property.name, property.value});
            }
        }
        return expression;
    };
    const std::optional action = texts.value(1).isEmpty() ? std::nullopt : std::optional(sql(1));
    const EntityDescription topic{EntityKind::Topic, {"t"}};
    const EntityDescription first{EntityKind::Subscription, {"t", "first"}, {}, {{"a", sql(0), action}, {"b", sql(2)}}};
    const EntityDescription second{EntityKind::Subscription, {"t", "second"}, {}, {{"c", sql(3)}}};
    const std::array subscriptions{&first, &second};
    checkFindings(TopicRules(topic, subscriptions), first.rules);

    const auto router = accepted([&] { return std::make_unique<Router>(topic, subscriptions); });
    if (router && !input.toLower().contains("newid")) {
        for (const TrafficRecord& record : sampleTraffic()) {
            checkRouting(**router, record.message);
        }
    }
}

/// Tracks every place in the text that the pattern so far can reach.
bool isLikeByTable(QStringView text, QStringView pattern, QChar escape)
{
    std::vector<bool> reached(static_cast<std::size_t>(text.size()) + 1);
    reached[0] = true;
    for (qsizetype at = 0; at < pattern.size(); ++at) {
        const bool isEscaped = pattern[at] == escape;
        if (isEscaped && ++at == pattern.size()) {
            break;
        }
        const bool isRun = !isEscaped && pattern[at] == '%';
        const bool isWild = isRun || (!isEscaped && pattern[at] == '_');
        std::vector<bool> next = isRun ? reached : std::vector<bool>(reached.size());
        for (std::size_t index = 0; const QChar character : text) {
            const bool fits = isWild ? character != '\n' : character == pattern[at];
            next[index + 1] = next[index + 1] || (fits && (isRun ? next : reached)[index]);
            ++index;
        }
        reached = next;
    }
    return reached.back();
}

void checkLike(const QByteArray& input)
{
    const QString pattern = QString::fromUtf8(input).section('`', 0, 0).left(40);
    const QString text = QString::fromUtf8(input).section('`', 1).left(80);
    require(isLike(text, pattern, u"!") == isLikeByTable(text, pattern, '!'), "LIKE agrees with a naive twin.");
    require(isLike(likeExample(pattern, u"!"), pattern, u"!"), "A pattern matches its example.");
}

} // namespace

Subject rulesSubject()
{
    const QByteArrayList seeds{
        "a = 1 AND (b LIKE 'x%' ESCAPE '!' OR NOT EXISTS(c))`SET a = a + 1; REMOVE b`a IN (1, 2)`a <> 1",
        "int64 > 1.5e0 AND [string] IS NOT NULL`SET sys.Label = 'a' + guid; SET decimal = '1.25'`int64 <= 2",
        "a = 1`REMOVE a`b NOT IN ('x')",
        "decimal * int32 / 7 % 2 < -uint32`SET int16 = decimal; SET float = double; SET char = 65; SET bool = 'true'",
        "datetime + timespan >= @datetimeoffset `SET sys.TimeToLive = '1.00:00:00'; SET datetime = '2030-01-01'",
        "guid = @guid OR p('a' + b) = newid()`SET guid = string; SET uri = 'x'`\"a\" = event-kind`'a' IN (b)",
        "a == 1 && b BETWEEN 1 AND 2`SET a = 1, b = 2`Label = x -- note`a > 2 AND a < 3",
        "1=1`SET decimal = '" + QByteArray(900, '9') + '\''};
    QByteArrayList words{"`", "9223372036854775807", "1e308", "property(", "newid()", "user.", "<>", "''", "]]"};
    for (const QString& keyword : keywords(Language::Action)) {
        words << ' ' + keyword.toUtf8() + ' ';
    }
    for (const SystemProperty& property : systemProperties()) {
        words << "sys." + property.name.toUtf8();
    }
    for (const QString& type : valueTypeNames()) {
        words << type.toUtf8() << '@' + type.toUtf8() + ' ';
    }
    return {{{checkRules, seeds}, {checkLike, {"%a_!%%b`xa1%\nb", "%a%a%\n%b`aaa\nab"}}}, words};
}

} // namespace busbar::fuzz
