#pragma once

#include <QString>

namespace busbar::test {

/// A file of the source tree, such as `tests/rules/cases.jsonl`.
QString sourceFile(const QString& relativePath);

/// Other people's data, kept outside the project: in $BUSBAR_REFERENCE, or `shared/reference` beside the checkout.
/// Empty when the file is absent; the test then reports a skip.
QString referenceFile(const QString& relativePath);

/// A program built beside the tests, such as `busbar`.
QString builtProgram(const QString& name);

/// Throws Error when the file cannot be read.
QByteArray contentsOf(const QString& path);

} // namespace busbar::test
