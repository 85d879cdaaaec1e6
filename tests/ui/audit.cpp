#include "tests/ui/audit.h"

#include <QTest>
#include <QtWidgets>

namespace busbar::test {
namespace {

template <typename... Types>
bool isAnyOf(const QObject* object)
{
    return (qobject_cast<const Types*>(object) || ...);
}

QString spokenName(QWidget* widget)
{
    return QAccessible::queryAccessibleInterface(widget)->text(QAccessible::Name);
}

/// Those that the user operates, leaving out the inner parts of another, such as a field's clear button.
bool isControl(const QWidget* widget)
{
    return isAnyOf<QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTabBar, QAbstractItemView>(
               widget) &&
           !isAnyOf<QHeaderView>(widget) &&
           !isAnyOf<QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QAbstractItemView>(widget->parent());
}

bool keepsTheTabKey(const QWidget* widget)
{
    if (const auto* text = qobject_cast<const QPlainTextEdit*>(widget)) {
        return !text->isReadOnly() && !text->tabChangesFocus();
    }
    const auto* view = qobject_cast<const QAbstractItemView*>(widget);
    return view && view->tabKeyNavigation();
}

bool isTooSmall(const QWidget* widget)
{
    if (const auto* label = qobject_cast<const QLabel*>(widget)) {
        if (label->wordWrap()) {
            return !label->text().isEmpty() && label->height() < label->heightForWidth(label->width());
        }
        const bool mayElide = label->minimumWidth() > 0 || label->maximumWidth() < QWIDGETSIZE_MAX ||
                              label->sizePolicy().horizontalPolicy() == QSizePolicy::Ignored;
        const QSize spare = label->size() - label->minimumSizeHint();
        return spare.height() < 0 || (spare.width() < 0 && !mayElide);
    }
    // A fixed size is a choice, as for a small button with an icon.
    const QSize needed = widget->minimumSizeHint().boundedTo(widget->maximumSize());
    return isControl(widget) && isAnyOf<QAbstractButton, QTabBar>(widget) &&
           needed.expandedTo(widget->size()) != widget->size();
}

bool isCutOff(const QWidget* widget)
{
    const QWidget* parent = widget->parentWidget();
    const auto* area = qobject_cast<const QAbstractScrollArea*>(parent->parentWidget());
    if (area && area->viewport() == parent) {
        return widget->width() > parent->width() && area->horizontalScrollBarPolicy() == Qt::ScrollBarAlwaysOff;
    }
    const bool hasContent = isControl(widget) || isAnyOf<QLabel>(widget);
    return hasContent && !widget->size().isEmpty() && !parent->rect().contains(widget->geometry());
}

QStringList toolTipsOf(const QWidget* widget)
{
    QStringList tips(widget->toolTip());
    if (const auto* view = qobject_cast<const QAbstractItemView*>(widget); view && !isAnyOf<QHeaderView>(view)) {
        QSet<QModelIndex> shown;
        for (int y = 8; y < view->viewport()->height(); y += 20) {
            for (int x = 40; x < view->viewport()->width(); x += 60) {
                shown.insert(view->indexAt({x, y}));
            }
        }
        for (const QModelIndex& index : shown) {
            tips.append(index.data(Qt::ToolTipRole).toString());
        }
    }
    return tips;
}

/// The texts in which `&` marks a mnemonic.
QStringList captionsOf(const QWidget* widget)
{
    QStringList captions;
    if (const auto* button = qobject_cast<const QAbstractButton*>(widget)) {
        captions.append(button->text());
    } else if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->buddy()) {
        captions.append(label->text());
    } else if (const auto* tabs = qobject_cast<const QTabBar*>(widget)) {
        for (int index = 0; index < tabs->count(); ++index) {
            captions.append(tabs->tabText(index));
        }
    }
    return captions;
}

class Audit {
public:
    explicit Audit(QWidget& window)
    {
        checkWindow(window);
        for (QWidget* widget : window.findChildren<QWidget*>()) {
            if (widget->isVisible() && widget->window() == &window) {
                checkControl(widget);
                checkSize(widget);
                checkTexts(widget);
                collectKeys(widget);
            }
        }
        collectKeys(&window);
    }

    const QStringList& flaws() const { return m_flaws; }

private:
    struct Binding {
        QKeySequence keys;
        const QObject* owner;
        const QWidget* scope;
        bool coversChildren;

        bool covers(const Binding& other) const
        {
            return scope == other.scope || (coversChildren && scope->isAncestorOf(other.scope));
        }
    };

    void require(bool holds, QWidget* widget, const QString& flaw)
    {
        if (!holds) {
            m_flaws.append(
                QString("%1 '%2' (%3) %4")
                    .arg(widget->metaObject()->className(), widget->objectName(), spokenName(widget).left(60), flaw));
        }
    }

    void checkWindow(QWidget& window)
    {
        const QSize room = window.parentWidget() ? QSize(1280, 680) : QSize(1280, 720); // A dialog keeps its title bar.
        require(window.size().boundedTo(room) == window.size(), &window,
                QString("is too large: %1×%2").arg(window.width()).arg(window.height()));
        require(!window.windowTitle().isEmpty(), &window, "has no title");
    }

    void checkControl(QWidget* widget)
    {
        const bool isStop = (widget->focusPolicy() & Qt::TabFocus) != 0;
        require(!isStop || widget->focusProxy() || !spokenName(widget).isEmpty(), widget, "has no accessible name");
        // Arrow keys reach the other radio buttons of a group.
        require(isStop || !isControl(widget) || isAnyOf<QRadioButton>(widget), widget, "cannot be reached by Tab");
        require(!keepsTheTabKey(widget), widget, "keeps the Tab key");
    }

    void checkSize(QWidget* widget)
    {
        require(!isTooSmall(widget), widget, "is too small for its text");
        require(!isCutOff(widget), widget, "is cut off");
    }

    void checkTexts(QWidget* widget)
    {
        const auto isMarkedUp = [](const QString& text) { return text.contains("<b>R&") && Qt::mightBeRichText(text); };
        const auto losesAmpersand = [](const QString& caption) { return caption.contains("R&D"); };
        const auto* label = qobject_cast<QLabel*>(widget);
        require(!label || label->textFormat() == Qt::PlainText || !isMarkedUp(label->text()), widget,
                "reads text as markup");
        require(std::ranges::none_of(toolTipsOf(widget), isMarkedUp), widget, "reads a tooltip as markup");
        require(std::ranges::none_of(captionsOf(widget), losesAmpersand), widget, "takes & for a mnemonic");

        const auto* button = qobject_cast<QToolButton*>(widget);
        for (const QAction* action : (button && button->menu() ? button->menu() : widget)->actions()) {
            require(!losesAmpersand(action->text()) && !isMarkedUp(action->toolTip()), widget,
                    "changes the text of its command " + action->text());
        }
    }

    void collectKeys(QWidget* widget)
    {
        for (const QString& caption : captionsOf(widget)) {
            bind(QKeySequence::mnemonic(caption), widget, widget, Qt::WindowShortcut);
        }
        for (const QAction* action : widget->actions()) {
            for (const QKeySequence& keys : action->isEnabled() ? action->shortcuts() : QList<QKeySequence>()) {
                bind(keys, action, widget, action->shortcutContext());
            }
        }
        for (const QShortcut* shortcut : widget->findChildren<QShortcut*>(Qt::FindDirectChildrenOnly)) {
            if (shortcut->isEnabled()) {
                bind(shortcut->key(), shortcut, widget, shortcut->context());
            }
        }
    }

    void bind(const QKeySequence& keys, const QObject* owner, QWidget* widget, Qt::ShortcutContext context)
    {
        if (keys.isEmpty()) {
            return;
        }
        const bool isLocal = context == Qt::WidgetShortcut || context == Qt::WidgetWithChildrenShortcut;
        const Binding binding{keys, owner, isLocal ? widget : widget->window(), context != Qt::WidgetShortcut};
        const auto clashes = [&](const Binding& other) {
            return other.keys == keys && other.owner != owner && (other.covers(binding) || binding.covers(other));
        };
        require(std::ranges::none_of(m_bindings, clashes), widget, "gives a second meaning to " + keys.toString());
        m_bindings.push_back(binding);
    }

    QStringList m_flaws;
    std::vector<Binding> m_bindings;
};

} // namespace

QStringList flawsOf(QWidget& window)
{
    // A change of size climbs one level of layouts a turn.
    for (int turn = 0; turn < 10; ++turn) {
        QCoreApplication::sendPostedEvents(nullptr, QEvent::LayoutRequest);
    }
    QStringList flaws = Audit(window).flaws();
    for (QDialog* dialog : window.findChildren<QDialog*>()) {
        if (dialog->isVisible() && !isAnyOf<QFileDialog>(dialog)) {
            flaws += Audit(*dialog).flaws();
        }
    }
    return flaws;
}

void audit(QWidget& window)
{
    const QStringList flaws = flawsOf(window);
    QVERIFY2(flaws.isEmpty(), qUtf8Printable('\n' + flaws.join('\n')));
}

} // namespace busbar::test
