package main

// harmless lists the mutations that do not change behaviour, and why.
// They are model-labelled, by reading each one that passed, and have a row of their own.
var harmless = map[string]string{
	"order of calls, date-fns/eachYearOfInterval.mjs eachYearOfInterval":   settersCommute,
	"order of calls, date-fns/eachMonthOfInterval.mjs eachMonthOfInterval": settersCommute,
	"order of calls, date-fns/getISOWeekYear.mjs getISOWeekYear":           settersCommute,
	"order of calls, date-fns/getWeekYear.mjs getWeekYear":                 settersCommute,
	"order of calls, date-fns/getDaysInMonth.mjs getDaysInMonth":           settersCommute,
	"order of calls, date-fns/differenceInYears.mjs differenceInYears":     "each call sets a different date",
	"order of calls, p-queue/dist/index.js PQueue.#onEvent":                "resolve takes effect only after both calls",
	"dropped await, axios/lib/helpers/readBlob.js readBlob":                "an async generator awaits what it yields",
	"constant changed, ky/distribution/core/constants.js anonymous":        "the first value is either replaced or never read",
}

const settersCommute = "one call sets the day and the other the time, and only a change of the clocks could tell the order"
