#include "ui/messages/filter_bar.h"

#include "ui/widgets/helpers.h"
#include "ui/widgets/search_field.h"

#include <QComboBox>
#include <QTabBar>
#include <QToolButton>

namespace busbar::ui {

FilterBar::FilterBar(QWidget* parent)
    : QWidget(parent), m_tabs(named(new QTabBar, "facets", tr("Groups"))),
      m_scopeButton(iconButton("x", tr("Show the other messages too"))),
      m_search(named(new SearchField, "messageSearch", tr("Search the messages"))),
      m_mode(named(new QComboBox, "searchMode", tr("Kind of search")))
{
    m_tabs->setDrawBase(false);
    m_tabs->setExpanding(false);
    m_tabs->setUsesScrollButtons(true);
    m_tabs->setElideMode(Qt::ElideNone);
    m_scopeButton->setObjectName("clearScope");
    m_scopeButton->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    m_mode->addItems({tr("Text"), tr("SQL")});
    m_mode->setToolTip(tr("Search for text, or with a SQL filter"));

    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 6, 0);
    row->addStrut(m_search->sizeHint().height() + 8);
    row->addWidget(m_tabs, 1, Qt::AlignBottom);
    row->addWidget(m_scopeButton);
    row->addWidget(m_search);
    row->addWidget(m_mode);

    connect(m_tabs, &QTabBar::currentChanged, this, &FilterBar::changed);
    connect(m_search, &SearchField::searchRequested, this, &FilterBar::changed);
    connect(m_search, &SearchField::resultsRequested, this, &FilterBar::resultsRequested);
    connect(m_mode, &QComboBox::currentIndexChanged, this, [this] {
        showMode();
        startTyping();
        emit changed();
    });
    connect(m_scopeButton, &QToolButton::clicked, this, [this] {
        m_scope = {};
        m_scopeButton->hide();
        emit changed();
    });
    showMode();
}

void FilterBar::addLeading(QWidget* widget)
{
    qobject_cast<QBoxLayout*>(layout())->insertWidget(0, widget);
}

void FilterBar::showMode()
{
    const bool isSql = m_mode->currentIndex() == 1;
    m_search->setFixedWidth(fontMetrics().averageCharWidth() * (isSql ? 62 : 44));
    m_search->setPlaceholderText(isSql ? tr("region = 'EU' AND sys.Label LIKE 'Order%'") : tr("Search (Ctrl+Shift+F)"));
    m_search->setToolTip(isSql ? tr("A filter, as in a rule (Ctrl+Shift+F)")
                               : tr("Text in the body, an id or a property, in any case"));
}

void FilterBar::setFacets(std::vector<Facet> facets)
{
    const QSignalBlocker blocker(m_tabs);
    qsizetype chosen = 0;
    if (m_tabs->currentIndex() > 0) {
        Facet kept = m_facets.at(m_tabs->currentIndex());
        kept.count = 0;
        chosen = std::ranges::find(facets, kept.selection, &Facet::selection) - facets.begin();
        if (chosen == std::ssize(facets)) {
            facets.push_back(kept);
        }
    }
    m_facets = std::move(facets);
    while (m_tabs->count() > std::ssize(m_facets)) {
        m_tabs->removeTab(m_tabs->count() - 1);
    }
    for (int index = 0; index < std::ssize(m_facets); ++index) {
        const Facet& facet = m_facets[index];
        const QString name = fontMetrics().elidedText(facet.name.left(200).simplified(), Qt::ElideMiddle, 220);
        const QString title = withoutMnemonics(name) + "  " + formatCount(facet.count);
        if (index == m_tabs->count()) {
            m_tabs->addTab(title);
        } else if (m_tabs->tabText(index) != title) {
            m_tabs->setTabText(index, title);
        }
        m_tabs->setTabToolTip(index, plainToolTip(facet.detail));
    }
    m_tabs->setCurrentIndex(static_cast<int>(chosen));
    m_tabs->updateGeometry(); // A hidden tab bar does not, and would stay without width.
}

void FilterBar::reset(const QString& scopeName, const MessageSelection& scope)
{
    const QSignalBlocker blocker(m_tabs);
    m_tabs->setCurrentIndex(0);
    m_search->clear();
    m_scope = scope;
    m_scopeButton->setText(withoutMnemonics(fontMetrics().elidedText(scopeName, Qt::ElideRight, 200)));
    m_scopeButton->setVisible(!scopeName.isEmpty());
}

MessageSelection FilterBar::selection() const
{
    MessageSelection selection = m_facets.empty() ? MessageSelection() : m_facets.at(m_tabs->currentIndex()).selection;
    selection.sessionId = m_scope.sessionId;
    selection.sequenceNumbers = m_scope.sequenceNumbers;
    (m_mode->currentIndex() == 1 ? selection.filter : selection.text) = m_search->text().trimmed();
    return selection;
}

void FilterBar::startTyping()
{
    m_search->setFocus();
    m_search->selectAll();
}

} // namespace busbar::ui
