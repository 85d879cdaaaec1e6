#include "ui/widgets/helpers.h"

#include "ui/theme/icons.h"
#include "ui/widgets/eliding_label.h"

#include <QHeaderView>
#include <QScrollArea>
#include <QSettings>
#include <QSplitter>
#include <QTableView>
#include <QTextDocument>
#include <QTimer>
#include <QToolButton>

namespace busbar::ui {
namespace {

/// Writing settings waits for the disk, so it is done once the calls stop coming.
std::function<void()> afterDragging(QObject* owner, std::function<void()> store)
{
    auto* timer = new QTimer(owner);
    timer->setSingleShot(true);
    QObject::connect(timer, &QTimer::timeout, owner, std::move(store));
    return [timer] { timer->start(std::chrono::milliseconds(300)); };
}

} // namespace

QLabel* plainLabel(const QString& text, std::optional<State> state)
{
    QLabel* label = new ElidingLabel(text);
    if (state) {
        onThemeChange(label, [label, state] {
            QPalette palette;
            palette.setColor(QPalette::WindowText, stateColor(*state));
            palette.setColor(QPalette::Text, stateColor(*state)); // Used on a page with the base colour.
            label->setPalette(palette);
        });
    }
    return label;
}

QLabel* headingLabel(const QString& text, double scale)
{
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setWeight(QFont::DemiBold);
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QWidget* separatorLine()
{
    auto* line = new QWidget;
    line->setFixedHeight(1);
    line->setAutoFillBackground(true);
    line->setBackgroundRole(QPalette::Mid);
    return line;
}

QString plainToolTip(const QString& text)
{
    constexpr qsizetype longest = 1000;
    constexpr qsizetype longestLine = 80; // Only markup wraps.
    if (text.size() <= longestLine && !Qt::mightBeRichText(text)) {
        return text;
    }
    const QString shown = text.size() > longest ? text.left(longest) + "…" : text;
    return "<p style='white-space:pre-wrap'>" + shown.toHtmlEscaped() + "</p>";
}

QString withoutMnemonics(QString text)
{
    return text.replace('&', "&&").replace('\t', ' ').replace('\r', ' ').replace('\n', ' ');
}

QString formatCount(qint64 count)
{
    return QLocale(QLocale::English).toString(count);
}

QString countOf(qint64 count, const QString& noun)
{
    return formatCount(count) + ' ' + noun + (count == 1 ? "" : "s");
}

QToolButton* iconButton(const QString& iconName, const QString& name)
{
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setIcon(icon(iconName));
    button->setToolTip(plainToolTip(name));
    button->setAccessibleName(name);
    return button;
}

QToolButton* textButton(const QString& iconName, const QString& text, const QString& toolTip)
{
    QToolButton* button = iconButton(iconName, text);
    button->setText(withoutMnemonics(text));
    button->setToolTip(plainToolTip(toolTip));
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QToolButton* actionButton(QAction* action)
{
    auto* button = new QToolButton;
    button->setAutoRaise(true);
    button->setDefaultAction(action);
    button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    return button;
}

QWidget* scrolling(QWidget* content)
{
    auto* area = new QScrollArea;
    area->setFrameShape(QFrame::NoFrame);
    area->setFocusPolicy(Qt::NoFocus);
    area->setWidgetResizable(true);
    area->setWidget(content);
    return area;
}

void styleTable(QTableView* table)
{
    table->setAlternatingRowColors(true);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->setTabKeyNavigation(false);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setHorizontalScrollMode(QAbstractItemView::ScrollPerPixel);
    table->verticalHeader()->hide();
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 10);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
}

void rememberLayout(QSplitter* splitter, const QString& key)
{
    splitter->restoreState(QSettings().value("layout/" + key).toByteArray());
    QObject::connect(splitter, &QSplitter::splitterMoved, splitter, afterDragging(splitter, [splitter, key] {
                         QSettings().setValue("layout/" + key, splitter->saveState());
                     }));
}

void rememberLayout(QHeaderView* header, const QString& key)
{
    const auto keyOf = [key](int section) { return QString("layout/%1/%2").arg(key).arg(section); };
    const QSettings settings;
    for (int section = 0; section < header->count(); ++section) {
        if (const int width = settings.value(keyOf(section)).toInt(); width > 0) {
            header->resizeSection(section, width);
        }
    }
    const auto store = afterDragging(header, [header, keyOf] {
        QSettings widths;
        for (int section = 0; section < header->count(); ++section) {
            if (!header->isSectionHidden(section)) {
                widths.setValue(keyOf(section), header->sectionSize(section));
            }
        }
    });
    QObject::connect(header, &QHeaderView::sectionResized, header, [header, store] {
        if (header->underMouse()) {
            store();
        }
    });
}

} // namespace busbar::ui
