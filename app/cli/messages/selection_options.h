#pragma once

#include "cli/command.h"
#include "model/browsing.h"

namespace busbar::cli {

/// `--text`, `--filter`, `--state` and `--session`.
std::vector<Option> conditionOptions();
Option stateOption();

/// `--reason`, which chooses among dead letters.
Option reasonOption();

/// The positional `NUMBER`, which repeats and may be a range.
Option numbersOption();

/// What any of those options chose.
MessageSelection selectionOf(const Arguments& arguments);

/// The entity, or its dead letters if `--dead-letters` or `--reason` says so.
Address selectedSourceOf(const Arguments& arguments);

} // namespace busbar::cli
