#include "rules/clauses.h"
#include "rules/lint/linted_part.h"
#include "rules/printer.h"
#include "rules/system_properties.h"

#include <QRegularExpression>

namespace busbar::rules {

namespace {

void checkNullTest(LintedPart& part, const Node& clause, const PropertyTest& test)
{
    const QString name = part.textOf(*test.property);
    if (clause.kind == NodeKind::Exists && test.property->system) {
        part.report("always-exists", Severity::Warning, clause.range,
                    "EXISTS is true of a system property even when it is not set.",
                    {rewrite(clause.range, name + " IS NOT NULL")});
    } else if (clause.kind == NodeKind::Equal && !test.property->system && test.constants[0] == Value()) {
        part.report("equals-null", Severity::Warning, clause.range,
                    QString("= NULL does not match a message that lacks %1, but IS NULL does.").arg(name),
                    {rewrite(clause.range, name + " IS NULL")});
    }
}

void checkPatternWidth(LintedPart& part, const Node& clause, const PropertyTest& test)
{
    static const QRegularExpression openEndedTypeName(R"(^%((?:\w+\.)+[A-Z]\w*)%$)");
    const QRegularExpressionMatch match =
        openEndedTypeName.match(clause.kind == NodeKind::Like ? toText(test.constants[0]) : QString());
    if (match.hasMatch()) {
        part.report(
            "wide-pattern", Severity::Information, clause.operands[1].range,
            QString("This also matches longer names, such as %1Two. End it with the separator that follows the name.")
                .arg(match.captured(1)));
    }
}

void checkListInProperty(LintedPart& part, const Node& clause)
{
    if (clause.kind != NodeKind::In || clause.operands.size() != 2 || clause.operands[1].kind != NodeKind::Property ||
        clause.operands[0].kind != NodeKind::Constant) {
        return;
    }
    const QString list = part.textOf(clause.operands[1]);
    const QString item = toText(clause.operands[0].value);
    const QString escaped = QString(item).replace(QRegularExpression("([%_!])"), R"(!\1)");
    const QString meant = QString("',' + %1 + ',' %2 %3%4")
                              .arg(list, clause.negated ? "NOT LIKE" : "LIKE",
                                   *printLiteral(QString("%," + escaped + ",%")), escaped == item ? "" : " ESCAPE '!'");
    part.report("list-in-property", Severity::Warning, clause.range,
                QString("IN compares with the whole of %1. It does not look inside a comma-separated list.").arg(list),
                {rewrite(clause.range, meant)});
}

/// `x <> 'a'` skips messages without x, unless the filter deals with them somewhere.
void checkNegations(LintedPart& part)
{
    QSet<QString> handled;
    forEachClause(part.tree(), [&](const Node& clause, bool) {
        if (clause.kind == NodeKind::IsNull || clause.kind == NodeKind::Exists) {
            handled.insert(clause.operands[0].property.key());
        }
    });
    forEachClause(part.tree(), [&](const Node& clause, bool underNot) {
        const std::optional<PropertyTest> test = propertyTestOf(clause);
        if (!test || underNot == (clause.negated || clause.kind == NodeKind::NotEqual) || test->property->system ||
            handled.contains(test->property->property.key()) || test->constants[0] == Value() ||
            part.isReported(clause)) {
            return;
        }
        const QString name = part.textOf(*test->property);
        const QString widened =
            part.textOf(clause) + (underNot ? " AND " + name + " IS NOT NULL" : " OR " + name + " IS NULL");
        part.report("negation-skips-absent", Severity::Information, clause.range,
                    QString("A message without %1 does not pass this test, although it is a negation.").arg(name),
                    {rewrite(clause.range, &clause == &part.tree() ? widened : u'(' + widened + u')')});
    });
}

void checkSystemTarget(LintedPart& part, const Node& statement)
{
    const Node& target = statement.operands[0];
    if (target.property.scope != Scope::System) {
        return;
    }
    const QString name = part.textOf(target);
    if (statement.kind == NodeKind::Remove) {
        part.report(
            "removes-system-property", Severity::Warning, statement.range,
            "A system property cannot be removed: Azure accepts this action, and then it fails on every message.");
    } else if (constantOf(statement.operands[1]) == Value()) {
        part.report("ineffective-set", Severity::Warning, statement.range,
                    QString("Setting %1 to NULL clears nothing.").arg(name));
    } else if (target.system->setting == SystemProperty::Setting::OnlyIfUnset) {
        const bool sendersSetIt = part.traffic().find(target.property) || target.system->text == &Message::messageId;
        part.report("ineffective-set", sendersSetIt ? Severity::Warning : Severity::Information, target.range,
                    QString("If the sender set %1, the receiver still sees the sender's value.").arg(name),
                    {rewrite(target.range, "user." + target.system->name)});
    }
}

void checkComments(LintedPart& part)
{
    const std::vector<Token> tokens = tokenize(part.text(), part.language());
    for (std::size_t index = 0; index + 2 < tokens.size(); ++index) {
        const Range dashes{tokens[index].range.begin, tokens[index + 1].range.end};
        if (dashes.of(part.text()) == u"--" && tokens[index + 2].kind == TokenKind::Name) {
            const qsizetype lineEnd = part.text().indexOf(u'\n', dashes.begin);
            const Range comment{dashes.begin, lineEnd < 0 ? part.text().size() : lineEnd};
            part.report("comment", Severity::Warning, comment,
                        "The rule language has no comments: Azure reads two minus signs and a property.",
                        {{"Remove the comment", {{comment, {}}}}});
        }
    }
}

} // namespace

void lintIdioms(LintedPart& part)
{
    if (part.text().isEmpty()) {
        return;
    }
    checkComments(part);
    if (part.language() == Language::Action) {
        for (const Node& statement : part.tree().operands) {
            checkSystemTarget(part, statement);
        }
        return;
    }
    forEachClause(part.tree(), [&](const Node& clause, bool) {
        checkListInProperty(part, clause);
        if (const std::optional<PropertyTest> test = propertyTestOf(clause)) {
            checkNullTest(part, clause, *test);
            checkPatternWidth(part, clause, *test);
        }
    });
    checkNegations(part);
}

} // namespace busbar::rules
