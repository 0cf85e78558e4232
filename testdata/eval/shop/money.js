// Amounts are whole cents, with a currency.
const SIGNS = { EUR: '€', GBP: '£', USD: '$' };

function format(amount) {
  return SIGNS[amount.currency.toUpperCase()] + (amount.cents / 100).toFixed(2);
}

module.exports = { format };
