#pragma once

#include <QList>
#include <QString>

#include <optional>
#include <vector>

namespace busbar::atom {

/// A small XML tree. Parsing keeps local names only, because SDKs choose their own prefixes; printing writes names,
/// prefixes and `xmlns` attributes exactly as given, because some SDKs read them literally.
struct Element {
    QString name;
    QString text;
    QList<std::pair<QString, QString>> attributes;
    std::vector<Element> children;

    void add(Element child) { children.push_back(std::move(child)); }
    void add(const QString& childName, const QString& childText) { add(Element{childName, childText}); }

    const Element* find(QStringView childName) const; ///< The first of that name, or null.
    std::optional<QString> textOf(QStringView childName) const;
    QString attribute(QStringView attributeName) const; ///< Empty if absent.
};

/// Leaves out elements marked `nil`. Throws Error for bad XML, a DTD, deep nesting, or too many elements or attributes.
Element parseXml(const QByteArray& text);

/// Throws Error if printXml() would change the text of an element.
void requirePrintable(const Element& element);

/// UTF-8 without a declaration. A character that XML cannot hold becomes U+FFFD.
QByteArray printXml(const Element& root);

} // namespace busbar::atom
