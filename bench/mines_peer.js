// Times JSMinesweeper's probability engine, warm and in process.
//
//	node mines_peer.js CHECKOUT SECONDS BOARD...
//
// It goes round the boards for about SECONDS, and at least twice, and prints
// each board's count and its best time as JSON. Only the engine is timed: not
// reading the board, finding its numbers and edge, or the table of binomials.
"use strict";
const fs = require("node:fs");
const path = require("node:path");
const vm = require("node:vm");

const [checkout, seconds, ...files] = process.argv.slice(2);
const sources = ["Utility/PrimeSieve", "Utility/Binomial", "client/Tile", "client/Board", "client/Brute_force", "client/solver_main", "client/solver_probability_engine"];
const setup = `
	const analysisMode = true;
	const binomialCache = new BinomialCache(5000, 500, new Binomial(65000, 500));
	return { Board, ProbabilityEngine, playStyle: PLAY_STYLE_FLAGS };`;
const code = sources.map((name) => fs.readFileSync(path.join(checkout, "Minesweeper", name + ".js"), "utf8")).join("\n");
const peer = vm.compileFunction(code + setup, ["console"])({ log() {} });

/**
 * @param {string} file a board in our text form, with its total
 * @returns {() => bigint} a run of the engine, which gives the count
 */
function load(file) {
	const [header, ...rows] = fs.readFileSync(file, "utf8").trim().split("\n");
	const total = Number(header.split(":")[1]);
	const board = new peer.Board(1, rows[0].length, rows.length, total, "", "safe");
	const cells = [...rows.join("")];
	cells.forEach((cell, i) => {
		if (cell === "*") board.getTile(i).setFoundBomb();
		else if (cell !== "?") board.getTile(i).setValue(Number(cell));
	});
	/** @type {(tile: {index: number}) => boolean} */
	const unknown = (tile) => cells[tile.index] === "?";
	/** @type {(tile: {index: number}) => {index: number}[]} */
	const around = (tile) => board.getAdjacent(tile).filter(unknown);
	const numbers = cells.flatMap((cell, i) => (/\d/.test(cell) && around(board.getTile(i)).length > 0 ? [board.getTile(i)] : []));
	const edge = [...new Set(numbers.flatMap(around))];
	const unknowns = cells.filter((cell) => cell === "?").length;
	const left = total - cells.filter((cell) => cell === "*").length;
	const options = { playStyle: peer.playStyle, verbose: false, fullProbability: true };
	return () => {
		const engine = new peer.ProbabilityEngine(board, numbers, edge, unknowns, left, options);
		engine.process();
		return engine.finalSolutionsCount;
	};
}

const runs = files.map(load);
const results = files.map(() => ({ count: "", milliseconds: Infinity }));
const end = performance.now() + 1000 * Number(seconds);
for (let round = 0; round < 2 || performance.now() < end; round++) {
	runs.forEach((run, i) => {
		const start = performance.now();
		const count = run();
		results[i] = { milliseconds: Math.min(results[i].milliseconds, performance.now() - start), count: String(count) };
	});
}
console.log(JSON.stringify(results));
