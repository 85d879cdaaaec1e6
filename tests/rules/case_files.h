#pragma once

#include "model/json.h"

/// Reads the JSON Lines files of rule cases, which spell a message as `{"sys": {...}, "user": {...}}`.
namespace busbar::test {

/// Adds a `line` column to the running data function, and a row for each line, named by its `id` or its number.
void addCaseRows(const QString& path);

Json fetchCase();

/// A value marked `any` is read as the text `any <type>`.
Properties caseProperties(const Json& parent, const char* key);
Message caseMessage(const Json& json);

/// A line for each property that differs; a value marked `any` matches every value of its type.
QString differencesBetween(const Message& expected, const Message& actual);

} // namespace busbar::test
