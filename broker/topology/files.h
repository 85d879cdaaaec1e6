#pragma once

#include "model/entity.h"

namespace busbar::topology {

struct Import {
    Topology topology;
    QStringList warnings; ///< One for each thing assumed or left out.
};

/// The linter skips the check, so that it can report every broken rule and not just the first.
enum class RuleCheck { Enforced, Skipped };

/// Reads a topology file, recognising its format by content, and checks every entity and rule.
/// Throws Error, naming the file and the entity.
Import readFile(const QString& path, RuleCheck ruleCheck = RuleCheck::Enforced);

/// The same for a file's bytes. Errors name the entity.
Import read(const QByteArray& bytes, RuleCheck ruleCheck = RuleCheck::Enforced);

/// Busbar's own JSON, in a stable order and without keys.
QByteArray toBusbarJson(const Topology& topology);

} // namespace busbar::topology
