#include "ui/rules/finding_list.h"

#include "ui/rules/workbench.h"
#include "ui/theme/icons.h"
#include "ui/widgets/helpers.h"

#include <QPainter>
#include <QResizeEvent>
#include <QToolButton>

namespace busbar::ui {
namespace {

constexpr std::size_t mostFindingsShown = 40;

State stateOf(rules::Severity severity)
{
    if (severity == rules::Severity::Error) {
        return State::Error;
    }
    return severity == rules::Severity::Warning ? State::Warning : State::Info;
}

} // namespace

Advice adviceFor(const rules::Finding& finding, const QString& place, Workbench& workbench,
                 const std::function<void(const rules::Finding&, const rules::Fix&)>& applyFix)
{
    Advice advice{stateOf(finding.severity), place.isEmpty() ? finding.message : place + ": " + finding.message};
    for (const rules::Fix& fix : applyFix ? std::span(finding.fixes) : std::span<const rules::Fix>()) {
        advice.offers.push_back({"wand-sparkles", fix.title, [=] { applyFix(finding, fix); }});
    }
    if (finding.example) {
        advice.offers.push_back(
            {"flask-conical", FindingList::tr("Try the example"), [&workbench, example = *finding.example] {
                 workbench.setTestMessage({example, FindingList::tr("example")});
             }});
    }
    return advice;
}

std::vector<rules::Finding> combined(std::vector<rules::Finding> linted, const std::vector<rules::Finding>& analysed)
{
    std::erase_if(linted, [&](const rules::Finding& note) {
        return note.check == "negation-skips-absent" && std::ranges::any_of(analysed, [&](const rules::Finding& gap) {
                   return gap.check == "gap" && gap.subscription == note.subscription && gap.rule == note.rule;
               });
    });
    linted.insert(linted.end(), analysed.begin(), analysed.end());
    return linted;
}

class FindingList::Line : public QWidget {
public:
    Line()
        : m_text(plainLabel()), m_buttons(tightLayout<QHBoxLayout>()),
          m_layout(new QBoxLayout(QBoxLayout::TopToBottom, this))
    {
        m_text->setWordWrap(true);
        m_text->setMinimumWidth(1); // A long word must not widen the page.
        m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
        m_buttons->setSpacing(6);
        m_buttons->addStretch();
        m_layout->setContentsMargins(34, 6, 10, 6);
        m_layout->setSpacing(4);
        m_layout->addWidget(m_text, 1);
        m_layout->addLayout(m_buttons);
    }

    void present(const Advice& advice)
    {
        m_advice = advice;
        m_text->setText(advice.text);
        const bool fitsBeside = advice.offers.size() == 1 && advice.offers.front().label.size() < 24;
        m_layout->setDirection(fitsBeside ? QBoxLayout::LeftToRight : QBoxLayout::TopToBottom);
        while (m_offers.size() < advice.offers.size()) {
            addButton();
        }
        for (std::size_t index = 0; index < m_offers.size(); ++index) {
            QToolButton* button = m_offers[index];
            if (index < advice.offers.size()) {
                const Advice::Offer& offer = advice.offers[index];
                const int widest = fontMetrics().averageCharWidth() * 46;
                button->setText(withoutMnemonics(fontMetrics().elidedText(offer.label, Qt::ElideRight, widest)));
                button->setToolTip(plainToolTip(offer.label));
                button->setIcon(icon(offer.iconName));
            }
            button->setVisible(index < advice.offers.size());
        }
        show();
        update();
    }

protected:
    void paintEvent(QPaintEvent*) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), stateBackground(m_advice.state));
        painter.fillRect(0, 0, width(), 1, lineColor());
        stateIcon(m_advice.state).paint(&painter, 12, m_text->geometry().center().y() - 7, 16, 16);
    }

private:
    void addButton()
    {
        auto* button = new QToolButton;
        button->setObjectName("findingOffer");
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setMinimumWidth(40);
        m_buttons->insertWidget(static_cast<int>(m_offers.size()), button);
        connect(button, &QToolButton::clicked, this, [this, index = m_offers.size()] {
            const auto action = m_advice.offers.at(index).action; // It changes the findings, and so this line.
            action();
        });
        m_offers.push_back(button);
    }

    Advice m_advice;
    QLabel* m_text;
    QHBoxLayout* m_buttons;
    QBoxLayout* m_layout;
    std::vector<QToolButton*> m_offers;
};

FindingList::FindingList(QWidget* parent) : QScrollArea(parent), m_more(plainLabel({}, State::Muted))
{
    named(this, "findings", tr("Findings"));
    setFrameShape(NoFrame);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    auto* content = new QWidget;
    m_layout = tightLayout<QVBoxLayout>(content);
    m_layout->addWidget(m_more);
    m_layout->addStretch(1);
    m_more->setContentsMargins(34, 6, 10, 6);
    m_more->hide();
    setWidget(content);
}

void FindingList::setAdvice(std::vector<Advice> advice)
{
    m_advice = std::move(advice);
    const std::size_t shown = std::min(m_advice.size(), mostFindingsShown);
    while (m_lines.size() < shown) {
        m_lines.push_back(new Line);
        m_layout->insertWidget(static_cast<int>(m_lines.size()) - 1, m_lines.back());
    }
    for (std::size_t index = 0; index < m_lines.size(); ++index) {
        if (index < shown) {
            m_lines[index]->present(m_advice[index]);
        } else {
            m_lines[index]->hide();
        }
    }
    m_more->setText(tr("and %1 more").arg(formatCount(static_cast<qint64>(m_advice.size() - shown))));
    m_more->setVisible(m_advice.size() > shown);
    updateGeometry();
}

void FindingList::takeFirstOffer()
{
    if (!m_advice.empty() && !m_advice.front().offers.empty()) {
        const auto action = m_advice.front().offers.front().action;
        action();
    }
}

QSize FindingList::sizeHint() const
{
    return {0, m_advice.empty() ? 0 : m_layout->totalHeightForWidth(width())};
}

void FindingList::resizeEvent(QResizeEvent* event)
{
    QScrollArea::resizeEvent(event);
    if (event->size().width() != event->oldSize().width()) {
        updateGeometry();
    }
}

} // namespace busbar::ui
