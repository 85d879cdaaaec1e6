#pragma once

#include "model/entity.h"
#include "topology/format.h"

namespace busbar::topology {

/// The linter skips the check, so that it can report every broken rule and not just the first.
enum class RuleCheck { Enforced, Skipped };

struct ReadOptions {
    QString namespaceName;      ///< Which of the file's; needed only if it has several.
    QStringList parameterFiles; ///< For an ARM template. A later one overrides an earlier one.
    QStringList parameters;     ///< Each `NAME=VALUE`. They override the files.
    RuleCheck ruleCheck = RuleCheck::Enforced;

    /// Whether several namespaces and no choice give an empty topology with their names, and not an Error.
    bool mayChooseLater = false;
};

struct Import {
    Topology topology;
    QStringList warnings; ///< One for each thing assumed or left out.
    Format format = Format::Busbar;
    bool listsFlows = false; ///< Whether a flow that it lacks is one that it does not want.
    QStringList namespaces;  ///< All that the file has.
    QString namespaceName;   ///< The one that was read.

    /// Topics and subscriptions that the file adds to but does not define. `topology` has them with default settings.
    std::vector<Address> implied;

    /// What to apply where `current` exists: an implied entity that is there keeps its settings and its other rules.
    Topology over(const Topology& current) const;
};

/// Reads a topology file, recognising its format by content, and checks every entity and rule.
/// Throws Error, naming the file and the entity.
Import readFile(const QString& path, const ReadOptions& options = {});

/// The same for a file's bytes. Errors name the entity.
Import read(const QByteArray& bytes, const ReadOptions& options = {});

/// Whether it holds the parameters of an ARM template. False for a file that cannot be read.
bool isParameterFile(const QString& path);

/// Busbar's own JSON, in a stable order and without keys.
QByteArray toBusbarJson(const Topology& topology);

} // namespace busbar::topology
