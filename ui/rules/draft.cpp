#include "ui/rules/draft.h"

namespace busbar::ui {
namespace {

bool sameOrBothAbsent(const Rule* left, const Rule* right)
{
    return left && right ? *left == *right : left == right;
}

} // namespace

RuleIndex byName(const std::vector<Rule>& rules)
{
    RuleIndex index;
    for (const Rule& rule : rules) {
        index.insert(rule.name.toLower(), &rule);
    }
    return index;
}

std::optional<std::size_t> Draft::indexOf(const QString& name) const
{
    const auto found = std::ranges::find_if(
        rules, [&](const Rule& rule) { return rule.name.compare(name, Qt::CaseInsensitive) == 0; });
    return found == rules.end() ? std::nullopt : std::optional<std::size_t>(found - rules.begin());
}

QString Draft::freeName(const QString& stem) const
{
    QString name = stem;
    for (int number = 2; indexOf(name); ++number) {
        name = QString("%1-%2").arg(stem, QString::number(number));
    }
    return name;
}

QStringList Draft::rebase(const std::vector<Rule>& theirs)
{
    const RuleIndex base = byName(saved);
    const RuleIndex ours = byName(rules);
    const RuleIndex latest = byName(theirs);
    std::vector<Rule> merged;
    QStringList conflicts;
    const auto merge = [&](const QString& name, const Rule* mine) {
        const Rule* old = base.value(name.toLower());
        const Rule* their = latest.value(name.toLower());
        const bool untouched = sameOrBothAbsent(mine, old);
        if (!untouched && !sameOrBothAbsent(their, old) && !sameOrBothAbsent(their, mine)) {
            conflicts.append(name);
        }
        if (const Rule* winner = untouched ? their : mine) {
            merged.push_back(*winner);
        }
    };
    for (const Rule& rule : rules) {
        merge(rule.name, &rule);
    }
    for (const Rule& rule : theirs) {
        if (!ours.contains(rule.name.toLower())) {
            merge(rule.name, nullptr);
        }
    }
    const RuleIndex result = byName(merged);
    const bool onlyOrderDiffers = merged.size() == theirs.size() && std::ranges::all_of(theirs, [&](const Rule& rule) {
                                      return sameOrBothAbsent(&rule, result.value(rule.name.toLower()));
                                  });
    saved = theirs;
    rules = onlyOrderDiffers ? theirs : merged;
    return conflicts;
}

} // namespace busbar::ui
