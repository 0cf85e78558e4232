const { format } = require('./money');

const LABELS = {
  placed: 'Waiting for payment',
  paid: 'Being packed',
  shipped: 'On its way',
};

function isOpen(order) {
  return order.status !== 'shipped';
}

function validate(order) {
  const problems = [];
  if (!Object.hasOwn(LABELS, order.status)) problems.push('unknown status');
  if (!order.city) problems.push('no city');
  if (!order.postcode) problems.push('no postcode');
  return problems;
}

function total(order) {
  const cents = order.items.reduce((sum, item) => sum + item.cents * item.count, 0);
  return { cents, currency: order.currency };
}

function slip(order) {
  return [
    `Order ${order.id}: ${LABELS[order.status]}`,
    `${order.postcode} ${order.city}`,
    `Total ${format(total(order))}`,
  ].join('\n');
}

module.exports = { isOpen, validate, total, slip };
