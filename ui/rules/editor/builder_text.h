#pragma once

#include "ui/rules/editor/builder_model.h"

/// From a rule's text to the builder's rows, and back.
namespace busbar::ui::builder {

/// Text that does not parse becomes a single row of SQL.
Group fromText(const QString& text, rules::Language language);

/// Leaves out blank rows. What a row lacks is written as `?`, so an unfinished rule cannot be saved.
QString toText(const Group& group, rules::Language language);

} // namespace busbar::ui::builder
