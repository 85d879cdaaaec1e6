#include "generators.h"

#include <rapidcheck.h>

namespace busbar::test {

namespace {

int below(qsizetype limit)
{
    return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0, static_cast<int>(limit)));
}

QString anyOf(const QStringList& items)
{
    return items[below(items.size())];
}

struct Subject {
    QStringList spellings;
    QStringList literals;
    std::vector<Value> values;
    bool isOrdered = false;
};

const std::vector<Subject>& subjects()
{
    static const std::vector<Subject> all{
        {{"n", "N", "user.[n]"},
         {"1", "2", "4", "-1"},
         {qint64(1), qint32(2), qint64(3), quint8(4), qint64(5), qint64(-1), qint64(-2), qint64(0)},
         true},
        {{"d"}, {"1.0", "1.5", "2e0"}, {0.5, 1.0, 1.25, 1.5, 1.75, 2.0, 9.0}, true},
        {{"s", "\"s\""}, {"'a'", "'b'", "''"}, {QString("a"), QString("b"), QString("ab"), QString("")}},
        {{"f"}, {"TRUE", "false"}, {true, false}},
        {{"sys.Label"}, {"'a'", "'b'"}, {QString("a"), QString("b"), QString("c")}},
    };
    return all;
}

const Subject& anySubject()
{
    return subjects()[below(std::ssize(subjects()))];
}

QString literalFor(const Subject& subject, Variety variety)
{
    const int choice = below(12);
    return choice == 0 ? "NULL" : anyOf((choice == 1 && variety == Variety::Wild ? anySubject() : subject).literals);
}

QString randomValue(int depth)
{
    switch (below(depth == 0 ? 2 : 6)) {
    case 0:
        return anyOf(anySubject().spellings);
    case 1:
        return literalFor(anySubject(), Variety::Wild);
    case 2:
        return anyOf({"-", "+", "p"}) + u'(' + randomValue(depth - 1) + u')';
    case 3:
        return u'(' + randomValue(depth - 1) + u')';
    default:
        return randomValue(depth - 1) + anyOf({" + ", " - ", "*", "/", "%"}) + randomValue(depth - 1);
    }
}

QString randomClause(Variety variety)
{
    const Subject& subject = anySubject();
    const QString name = anyOf(subject.spellings);
    const QString comparison =
        subject.isOrdered || variety == Variety::Wild ? anyOf({"=", "<>", "<", "<=", ">", ">="}) : anyOf({"=", "!="});
    const QString negation = anyOf({" ", " ", " NOT "});
    switch (below(variety == Variety::Provable ? 8 : 10)) {
    case 0:
        return anyOf({name + " IS" + negation + "NULL", "EXISTS(" + name + u')'});
    case 1:
        return literalFor(subject, variety) + comparison + name;
    case 2:
    case 3:
        return name + comparison + literalFor(subject, variety);
    case 4:
    case 5:
        return name + negation + "IN (" + literalFor(subject, variety) + u',' + literalFor(subject, variety) + u')';
    case 8:
        return name + negation + anyOf({"LIKE 'a%'", "LIKE '_'", "LIKE '!a' ESCAPE '!'"});
    case 9:
        return variety == Variety::Wild ? randomValue(2) + comparison + randomValue(1)
                                        : anyOf({"n + 1 > d", "n" + negation + "IN (d, 4)", "p('s') = sys.Label"});
    default:
        return name + " = " + literalFor(subject, variety);
    }
}

QString randomCondition(Variety variety, int depth)
{
    switch (below(depth == 0 ? 1 : 7)) {
    case 3:
        return "NOT (" + randomCondition(variety, depth - 1) + u')';
    case 4:
    case 5:
        return randomCondition(variety, depth - 1) + " AND " + randomCondition(variety, depth - 1);
    case 6:
        return u'(' + randomCondition(variety, depth - 1) + " or " + randomCondition(variety, depth - 1) + u')';
    default:
        return randomClause(variety);
    }
}

Value randomValueOf(const Subject& subject, Variety variety)
{
    static const std::vector<Value> odd{1.0F,    quint64(1), Decimal::fromText("2.0"), char32_t(1), QUuid(), Time(),
                                        qQNaN(), -0.0};
    const int choice = below(10);
    if (choice == 0) {
        return Null();
    }
    const std::vector<Value>* values = &subject.values;
    if (variety == Variety::Wild && choice <= 2) {
        values = choice == 1 ? &odd : &anySubject().values;
    }
    return (*values)[below(std::ssize(*values))];
}

Message randomMessage(Variety variety, int oneAbsentIn)
{
    Message message;
    for (const Subject& subject : subjects()) {
        if (below(oneAbsentIn) == 0) {
            continue;
        }
        if (&subject == &subjects().back()) {
            message.subject = toText(subject.values[below(std::ssize(subject.values))]);
        } else {
            message.properties.push_back({subject.spellings[0], randomValueOf(subject, variety)});
        }
    }
    return message;
}

Rule randomRule(Variety variety)
{
    Rule rule = sqlRule(randomFilter(variety));
    if (below(5) == 0) {
        const Message pattern = randomMessage(variety, 2);
        if (pattern.subject || !pattern.properties.empty()) {
            rule.filter = CorrelationFilter{pattern};
        }
    }
    if (below(4) == 0) {
        rule.action = {variety == Variety::Wild ? randomAction() : "SET tag = 1"};
    }
    return rule;
}

} // namespace

QString randomFilter(Variety variety)
{
    return randomCondition(variety, 3);
}

QString randomAction()
{
    return "set " + anyOf(anySubject().spellings) + u'=' + randomValue(2) +
           anyOf({"", ";", " REMOVE n", "; SET z = n"});
}

RuleTopic randomTopic(Variety variety)
{
    std::vector<std::vector<Rule>> rules(1 + below(4));
    for (std::vector<Rule>& own : rules) {
        own.resize(1 + below(2));
        std::ranges::generate(own, [&] { return randomRule(variety); });
    }
    RuleTopic entities(rules);
    entities.subscriptions[0].settings.deadLetteringOnFilterEvaluationExceptions = below(4) > 0;
    return entities;
}

std::vector<Message> randomMessages(Variety variety)
{
    std::vector<Message> messages(25);
    std::ranges::generate(messages, [&] { return randomMessage(variety, 4); });
    return messages;
}

QString randomText(const QStringList& pieces, int longest)
{
    QString text;
    for (int left = below(longest + 1); left > 0; --left) {
        text += anyOf(pieces);
    }
    return text;
}

} // namespace busbar::test
