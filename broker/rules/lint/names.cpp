#include "rules/clauses.h"
#include "rules/lint/linted_part.h"
#include "rules/printer.h"
#include "rules/system_properties.h"

#include <QRegularExpression>

#include <algorithm>

namespace busbar::rules {

namespace {

/// Where an operand stands: as the thing tested, or where a value is expected.
enum class Position : quint8 { Subject, Value };

/// The system property that a user property of this name was probably meant to be.
const SystemProperty* namesake(const QString& name)
{
    // These two are common names for user properties, and nobody filters on Azure's.
    if (QStringList{"state", "size"}.contains(name, Qt::CaseInsensitive)) {
        return nullptr;
    }
    return findSystemProperty(name.compare(u"Subject", Qt::CaseInsensitive) == 0 ? QString("Label") : name);
}

/// Finds words that Azure reads as user properties although they were meant otherwise.
class NameCheck {
public:
    explicit NameCheck(LintedPart& part) : m_part(part) {}

    void run()
    {
        if (m_part.language() == Language::Filter) {
            forEachClause(m_part.tree(), [this](const Node& clause, bool) { checkClause(clause); });
        } else {
            for (const Node& statement : m_part.tree().operands) {
                checkStatement(statement);
            }
        }
    }

private:
    bool isQuoted(const Node& node) const
    {
        return node.kind == NodeKind::Property && tokenize(m_part.textOf(node), Language::Filter).size() == 1 &&
               m_part.textOf(node).startsWith(u'"');
    }

    bool isBare(const Node& node) const
    {
        return node.kind == NodeKind::Property && m_part.textOf(node) == node.property.name;
    }

    void checkClause(const Node& clause)
    {
        const std::vector<Node>& operands = clause.operands;
        const bool reversed =
            operands.size() > 1 && clause.kind != NodeKind::Like &&
            (isConstant(operands[0]) || (isQuoted(operands[0]) && isComparison(clause.kind) &&
                                         operands[1].kind == NodeKind::Property && !isQuoted(operands[1])));
        m_comparesText = clause.kind == NodeKind::Like || std::ranges::any_of(operands, [](const Node& operand) {
                             return std::holds_alternative<QString>(operand.value);
                         });
        for (const Node& operand : operands) {
            const bool isSubject = (&operand == operands.data()) != reversed;
            const bool expectsValue = !isSubject && (!isOrdering(clause.kind) || isQuoted(operand));
            checkOperand(operand, expectsValue ? Position::Value : Position::Subject);
        }
    }

    void checkStatement(const Node& statement)
    {
        if (statement.kind == NodeKind::Set) {
            const SystemProperty* meant = namesake(statement.operands[0].property.name);
            if (meant && meant->setting != SystemProperty::Setting::Refused) {
                checkScope(statement.operands[0]);
            }
            checkOperand(statement.operands[1], Position::Value);
        }
    }

    void checkOperand(const Node& operand, Position position)
    {
        if (position == Position::Value && isBare(operand) && !namesake(operand.property.name)) {
            checkBareWord(operand);
        } else {
            checkTerm(operand, position);
        }
    }

    void checkTerm(const Node& term, Position position)
    {
        if (term.kind == NodeKind::Subtract && checkHyphens(term, position)) {
            return;
        }
        if (position == Position::Value && isQuoted(term) && !m_part.isKnown(term.property)) {
            reportDoubleQuotes(term);
        } else if (term.kind == NodeKind::Property || term.kind == NodeKind::Lookup) {
            checkScope(term);
        } else {
            for (const Node& operand : term.operands) {
                checkTerm(operand, position);
            }
        }
    }

    void reportDoubleQuotes(const Node& term)
    {
        m_part.report("double-quoted-text", Severity::Warning, term.range,
                      m_part.textOf(term) + " names a property. Text takes single quotes.",
                      {rewrite(term.range, *printLiteral(term.property.name)),
                       rewrite(term.range, "user." + print(term.property))});
    }

    void checkBareWord(const Node& word)
    {
        if (m_part.isKnown(word.property)) {
            return;
        }
        // Copying one property into another is common, so in an action only traffic can show the word to be a slip.
        const bool likely = m_part.language() == Language::Filter || m_part.traffic().messageCount() > 0;
        const QString& name = word.property.name;
        m_part.report(
            "unquoted-text", likely ? Severity::Warning : Severity::Information, word.range,
            QString("Without quotes, %1 names a property. If the message lacks it, %2.").arg(name, effectOfAbsence()),
            {rewrite(word.range, *printLiteral(name)), rewrite(word.range, "user." + name)});
    }

    /// Whether the subtraction looks like one word, and was reported.
    bool checkHyphens(const Node& difference, Position position)
    {
        static const QRegularExpression hyphenated(R"(^(user\.)?(\w+(?:-\w+)+)$)",
                                                   QRegularExpression::CaseInsensitiveOption |
                                                       QRegularExpression::UseUnicodePropertiesOption);
        const QRegularExpressionMatch match = hyphenated.match(m_part.textOf(difference));
        const QString word = match.captured(2);
        const std::vector<const Node*> properties = propertiesIn(difference);
        const bool partsAreKnown =
            std::ranges::all_of(properties, [this](const Node* part) { return m_part.isKnown(part->property); });
        const bool subtractsNumber = properties.size() == 1 && position == Position::Subject && !m_comparesText;
        const bool isDate = properties.empty() && word.count(u'-') == 2;
        const bool wordIsKnown = m_part.isKnown({Scope::User, word});
        if (!match.hasMatch() || (!wordIsKnown && !isDate && (partsAreKnown || subtractsNumber))) {
            return false;
        }
        const bool meansText = position == Position::Value && !wordIsKnown && !match.hasCaptured(1);
        const Fix asName = rewrite(difference.range, match.captured(1) + print(PropertyName{Scope::User, word}));
        const Fix asText = rewrite(difference.range, *printLiteral(word));
        const Fix spaced = rewrite(difference.range, match.captured(1) + QString(word).replace(u'-', " - "));
        const QString effect =
            isDate ? "" : " If the message lacks one of those properties, " + effectOfAbsence() + u'.';
        m_part.report(meansText ? "unquoted-text" : "hyphenated-name", Severity::Warning, difference.range,
                      QString("Azure reads %1 as the subtraction %2.%3").arg(word, print(difference), effect),
                      {meansText ? asText : asName, spaced});
        return true;
    }

    void checkScope(const Node& node)
    {
        const QString name = node.kind == NodeKind::Lookup ? toText(node.operands[0].value) : node.property.name;
        const bool spellsScope = name.startsWith(u"sys.", Qt::CaseInsensitive);
        const SystemProperty* meant = namesake(spellsScope ? name.sliced(4) : name);
        if (!meant || !(spellsScope || isBare(node)) || m_part.traffic().find({Scope::User, name})) {
            return;
        }
        std::vector<Fix> fixes{rewrite(node.range, "sys." + meant->name)};
        if (!spellsScope) {
            fixes.push_back(rewrite(node.range, "user." + name));
        }
        m_part.report(
            "missing-sys", Severity::Warning, node.range,
            QString("%1 is a user property here, not the message's sys.%2.").arg(m_part.textOf(node), meant->name),
            fixes);
    }

    QString effectOfAbsence() const
    {
        return m_part.language() == Language::Filter ? "the clause never matches" : "SET stores null";
    }

    LintedPart& m_part;
    bool m_comparesText = false;
};

void checkSeenInTraffic(LintedPart& part)
{
    if (part.language() != Language::Filter || part.traffic().messageCount() == 0) {
        return;
    }
    for (const Node* property : propertiesIn(part.tree())) {
        if (!property->system && !part.traffic().find(property->property) && !part.isReported(*property)) {
            part.report("unseen-property", Severity::Information, property->range,
                        QString("No recent message has the property %1. Rules cannot read the body: the sender must "
                                "set it as a property.")
                            .arg(print(*property)));
        }
    }
}

} // namespace

void lintNames(LintedPart& part)
{
    if (!part.text().isEmpty()) {
        NameCheck(part).run();
    }
    checkSeenInTraffic(part);
}

} // namespace busbar::rules
