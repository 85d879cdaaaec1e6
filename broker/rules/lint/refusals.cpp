#include "rules/lint/linted_part.h"

#include <QRegularExpression>

namespace busbar::rules {

namespace {

/// A slip that Azure refuses, and what was probably meant.
struct Repair {
    QRegularExpression slip;
    QString meant; ///< `\1` and so on stand for the captures.
    QString title; ///< If the new text would not speak for itself.
};

Repair repair(const QString& slip, const QString& meant, const QString& title = {})
{
    using Option = QRegularExpression::PatternOption;
    return {QRegularExpression(slip, Option::CaseInsensitiveOption | Option::UseUnicodePropertiesOption), meant, title};
}

const std::vector<Repair>& repairs()
{
    static const QString operand = R"(((?:\w+\.)?\[[^\]]*\]|'[^']*'|-?[\w.@]+))";
    static const std::vector<Repair> all{
        repair(R"(={2,3})", "="),
        repair(R"(!==)", "<>"),
        repair(R"(=([<>]))", R"(\1=)"),
        repair(R"(\s*&&\s*)", " AND "),
        repair(R"(\s*\|\|\s*)", " OR "),
        repair(R"(\s*;\s*$)", "", "Remove the ';'"),
        repair(R"(,(?=\s*(?:SET|REMOVE)\b))", ";"),
        repair(R"(,\s*(?=[\w.\[\]]+\s*=))", "; SET "),
        repair(R"([‘“]([^'’”]*)[’”])", R"('\1')"),
        repair(R"(\bsys\.Subject\b)", "sys.Label"),
        repair(R"((?<![\w.$-])(?!sys\.|body\.)(user\.)?+([\w$]+(?:[.-][\w$]+)+|[_$]\w+))", R"(\1[\2])"),
        repair(operand + R"(\s+BETWEEN\s+)" + operand + R"(\s+AND\s+)" + operand, R"((\1 >= \2 AND \1 <= \3))"),
        repair(R"(^\s*TRUE\s*$)", "1=1"),
        repair(R"(^\s*FALSE\s*$)", "1=0"),
        repair(
            R"((?:^|(?<=\(|\bAND |\bOR |\bNOT ))(?!TRUE\b|FALSE\b|NULL\b)(\p{L}[\w.]*)(?=\s*(?:$|\)|\bAND\b|\bOR\b))(\s*))",
            R"(\1 = TRUE\2)"),
    };
    return all;
}

QString expanded(const QString& meant, const QRegularExpressionMatch& match)
{
    QString text;
    for (qsizetype index = 0; index < meant.size(); ++index) {
        text += meant[index] == u'\\' ? match.captured(meant[++index].digitValue()) : meant.sliced(index, 1);
    }
    return text;
}

/// Whether Azure accepts the edited text, or at least reads past the edit.
bool helps(const LintedPart& part, const TextEdit& edit)
{
    const SqlExpression repaired{edited(part.text(), {&edit, 1}), part.rule().source(part.language())->parameters};
    const std::optional<Diagnostic> error = compile(repaired, part.language()).error;
    return !error || (error->range.begin >= edit.range.begin + edit.text.size() && error->range.size() > 0);
}

std::vector<Fix> repairsAt(const LintedPart& part, Range fault)
{
    std::vector<Fix> fixes;
    for (const Repair& known : repairs()) {
        for (const QRegularExpressionMatch& match : known.slip.globalMatch(part.text())) {
            const TextEdit edit{{match.capturedStart(), match.capturedEnd()}, expanded(known.meant, match)};
            if (edit.range.begin <= fault.end && fault.begin <= edit.range.end && helps(part, edit)) {
                fixes.push_back({known.title.isEmpty() ? "Write " + edit.text.trimmed() : known.title, {edit}});
            }
        }
    }
    return fixes;
}

} // namespace

void lintRefusal(LintedPart& part)
{
    const Diagnostic& error = *part.rule().part(part.language()).error;
    const bool repairable = !part.text().isEmpty() && part.text().size() <= maxTextLength;
    part.report("refused", Severity::Error, error.range, error.message,
                repairable ? repairsAt(part, error.range) : std::vector<Fix>());
}

} // namespace busbar::rules
